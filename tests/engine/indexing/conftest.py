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
