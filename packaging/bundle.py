"""Builds the bundle for this platform in dist/, an archive of it and, on Debian or Ubuntu, a package."""

import argparse
import platform
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD, DIST = ROOT / "build", ROOT / "dist"


def draw_icon():
    """PyInstaller makes Windows's and macOS's icon files from a PNG."""
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader = QImageReader(str(ROOT / "resources" / "icons" / "app.svg"))
    reader.setScaledSize(QSize(1024, 1024))
    if not reader.read().save(str(BUILD / "icon.png")):
        sys.exit(f"The icon could not be drawn: {reader.errorString()}")


def strip_debugging_symbols(folder):
    """Only where there are any: PyInstaller's own option strips every library, which can break NumPy's OpenBLAS."""
    for library in folder.rglob("*.so*"):
        if library.is_symlink() or library.parent.suffix == ".libs":
            continue
        if b".debug_info" in subprocess.run(["objdump", "--section-headers", library], capture_output=True).stdout:
            subprocess.check_call(["strip", "--strip-debug", library])


def main():
    parser = argparse.ArgumentParser(prog="packaging/run.py bundle", description=__doc__)
    parser.add_argument("--no-archive", action="store_true", help="do not pack the folder into an archive")
    options = parser.parse_args()
    BUILD.mkdir(exist_ok=True)
    draw_icon()
    places = ["--distpath", DIST, "--workpath", BUILD, ROOT / "packaging" / "desktop-miner.spec"]
    if subprocess.call([sys.executable, "-m", "PyInstaller", "--noconfirm", "--clean", "--log-level=WARN", *places]):
        sys.exit("The bundle was not built.")
    built = "Desktop Miner.app" if sys.platform == "darwin" else "desktop-miner"
    if sys.platform == "linux":
        strip_debugging_symbols(DIST / built)
    print("Built", DIST / built)
    if shutil.which("apt-get") and sys.platform == "linux":
        import deb

        print("Packed", deb.build(DIST / built, DIST))
    if not options.no_archive:
        name = f"desktop-miner-{metadata.version('desktop-miner')}-{platform.system()}-{platform.machine()}".lower()
        # A zip file would lose the links between the libraries.
        print(
            "Packed", shutil.make_archive(str(DIST / name), "zip" if sys.platform == "win32" else "gztar", DIST, built)
        )


if __name__ == "__main__":
    main()
