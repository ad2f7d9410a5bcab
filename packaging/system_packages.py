"""What pip cannot install: the libraries that Qt loads on Linux, Tesseract, and what Debian parts from Python."""

import ctypes
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys

# Each library, with its package in Debian and Ubuntu, and in Arch. RPM finds a package by the library's name.
QT_LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd"),
    "libX11.so.6": ("libx11-6", "libx11"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libx11"),
    "libbrotlidec.so.1": ("libbrotli1", "brotli"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libfreetype.so.6": ("libfreetype6", "freetype2"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libgssapi_krb5.so.2": ("libgssapi-krb5-2", "krb5"),
    "libwayland-client.so.0": ("libwayland-client0", "wayland"),
    "libwayland-cursor.so.0": ("libwayland-cursor0", "wayland"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render.so.0": ("libxcb-render0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-shm.so.0": ("libxcb-shm0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}


def provide_venv():
    """Debian's Python cannot make an environment by itself. Returns whether this one now can."""
    if importlib.util.find_spec("ensurepip") or not shutil.which("apt-get"):
        return True
    return _apt_install("Python's venv module", [f"python3.{sys.version_info.minor}-venv"])


def provide_bundling():
    """PyInstaller needs objdump and Python's shared library, which Debian's own Python comes without.

    The dependencies of the .deb are found with dpkg-shlibdeps.
    """
    library = f"libpython3.{sys.version_info.minor}"
    missing = ["binutils"] * (not shutil.which("objdump")) + ["dpkg-dev"] * (not shutil.which("dpkg-shlibdeps"))
    missing += [library] * (sys.base_prefix == "/usr" and not _loads(f"{library}.so.1.0"))
    if missing and shutil.which("apt-get"):
        _apt_install("what a bundle is built with", missing)


def provide_qt(tesseract):
    """Install what is missing, or say how. Never fatal: the command line needs neither."""
    libraries = [name for name in QT_LIBRARIES if not _loads(name)] if sys.platform == "linux" else []
    tesseract = tesseract and not shutil.which("tesseract")
    what = " and ".join(["libraries for the window"] * bool(libraries) + ["Tesseract, for scans"] * tesseract)
    if not what:
        return
    by_library = [f"{name}()(64bit)" for name in libraries]
    if sys.platform == "win32":
        _advise(what, "winget install UB-Mannheim.TesseractOCR")
    elif sys.platform == "darwin":
        _advise(what, "brew install tesseract")
    elif shutil.which("apt-get"):
        _apt_install(what, [QT_LIBRARIES[name][0] for name in libraries] + ["tesseract-ocr"] * tesseract)
    elif shutil.which("dnf"):
        _advise(what, "sudo dnf install " + shlex.join(by_library + ["tesseract"] * tesseract))
    elif shutil.which("zypper"):
        _advise(what, "sudo zypper install " + shlex.join(by_library + ["tesseract-ocr"] * tesseract))
    elif shutil.which("pacman"):
        names = sorted({QT_LIBRARIES[name][1] for name in libraries}) + ["tesseract", "tesseract-data-eng"] * tesseract
        _advise(what, "sudo pacman -S --needed " + shlex.join(names))
    else:
        print("Missing; install with your package manager:", *libraries, *["tesseract"] * tesseract, file=sys.stderr)


def _loads(library):
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _apt_install(what, packages):
    """As root, or where sudo asks for no password."""
    sudo = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
    if not sudo or (shutil.which("sudo") and _succeeds([*sudo, "true"], stderr=subprocess.DEVNULL)):
        print(f"Installing {what}: {' '.join(packages)}", file=sys.stderr)
        apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        # One unreachable source fails the update, and the others may still have the packages.
        _succeeds([*apt, "update"])
        if _succeeds([*apt, "install", "--yes", "--no-install-recommends", "--no-remove", *packages]):
            return True
    _advise(what, "sudo apt-get update && sudo apt-get install " + " ".join(packages))
    return False


def _succeeds(command, stderr=None):
    return subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, stderr=stderr) == 0


def _advise(what, line):
    print(f"Missing: {what}. Run:\n  {line}", file=sys.stderr)
