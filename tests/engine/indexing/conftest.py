import shutil
import subprocess
import sys

import pytest


@pytest.fixture
def deep_folder(shelf):
    """The innermost of 1,100 nested folders. pytest's own clean-up is recursive and could not remove them."""
    if sys.platform != "linux":
        pytest.skip("other systems limit the length of a path sooner")
    folder = shelf.root
    for _ in range(1100):
        (folder := folder / "d").mkdir()
    yield folder
    subprocess.run(["rm", "-rf", shelf.root], check=True)


@pytest.fixture
def exfat(shelf):
    """Makes the shelf a real exFAT drive."""
    if not (shutil.which("mkfs.exfat") and shutil.which("mount.exfat-fuse")):
        pytest.skip("needs exfatprogs and exfat-fuse")
    image = shelf.base / "stick.img"
    with image.open("wb") as file:
        file.truncate(8 << 20)
    subprocess.run(["mkfs.exfat", image], check=True, capture_output=True)
    mounted = subprocess.run(["mount", "-t", "exfat-fuse", "-o", "loop", image, shelf.root], capture_output=True)
    if mounted.returncode:
        pytest.skip(f"needs the right to mount: {mounted.stderr.decode()}")
    yield
    subprocess.run(["umount", "-l", shelf.root], check=True)
