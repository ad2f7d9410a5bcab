"""Makes a package for Debian and Ubuntu from the Linux bundle."""

import os
import shutil
import subprocess
import tempfile
from importlib import metadata
from pathlib import Path

from system_packages import QT_LIBRARIES

from desktop_miner.system import integration

NAME = "desktop-miner"
MARK = "Part of the desktop-miner package."
CONTROL = """\
Package: desktop-miner
Version: {version}
Architecture: {architecture}
Maintainer: The Desktop Miner developers
Installed-Size: {kilobytes}
Depends: {depends}
Recommends: xdg-utils
Suggests: tesseract-ocr, gnome-keyring | kwalletmanager
Section: utils
Priority: optional
Description: Find, file and understand your documents, offline
 Desktop Miner indexes your files where they are, and finds them again by any
 word in them: documents, spreadsheets, mail, archives and scans. It also
 suggests a folder for each new file, and finds duplicates.
"""


def build(bundle, folder):
    """Returns the package's path in `folder`."""
    version, architecture = metadata.version(NAME), _output("dpkg", "--print-architecture")
    package = folder / f"{NAME}_{version}_{architecture}.deb"
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        # dpkg-shlibdeps expects the layout of a Debian source package.
        tree = Path(scratch, "debian", NAME)
        _write(tree.parent / "control", f"Source: {NAME}\n\nPackage: {NAME}\nArchitecture: any\n")
        (tree / "DEBIAN").mkdir(parents=True)
        shutil.copytree(bundle, tree / "opt" / NAME, symlinks=True, copy_function=os.link)
        add_desktop_files(tree)
        kilobytes = _output("du", "-sk", tree).split()[0]
        depends = ", ".join(_dependencies(tree))
        control = CONTROL.format(version=version, architecture=architecture, kilobytes=kilobytes, depends=depends)
        _write(tree / "DEBIAN/control", control)
        # Whatever the builder's umask, every user may read the files and only root may change them.
        _output("chmod", "-R", "u=rwX,go=rX", tree)
        _output("dpkg-deb", "--root-owner-group", "-Zzstd", "-z9", "--build", tree, package)
    return package


def add_desktop_files(tree):
    """The command, launcher, icon, search providers, systemd unit and licence."""
    (tree / "usr/bin").mkdir(parents=True)
    (tree / "usr/bin" / NAME).symlink_to(f"/opt/{NAME}/{NAME}")
    places = {source: f"usr/share/{place}" for source, place in integration.DATA_FILES.items()}
    places[integration.UNIT_TEMPLATE] = f"usr/lib/systemd/user/{integration.UNIT}"
    for source, place in places.items():
        _write(tree / place, integration.filled(source, [f"/usr/bin/{NAME}"], MARK))
    licence = (Path(__file__).parents[1] / "LICENSE").read_text("utf-8")
    others = f"The licences of the bundled libraries are in /opt/{NAME}/_internal/licenses.\n"
    _write(tree / "usr/share/doc" / NAME / "copyright", f"{licence}\n{others}")


def _dependencies(tree):
    """The packages of the libraries that the bundle links to, with their versions, and of those that Qt loads."""
    files = [path for path in (tree / "opt").rglob("*") if path.is_file() and not path.is_symlink()]
    binaries = [path for path in files if _is_elf(path)]
    folders = [f"-l{folder}" for folder in sorted({path.parent for path in binaries})]
    found = _output("dpkg-shlibdeps", "-O", "--warnings=0", *folders, *binaries, cwd=tree.parents[1])
    linked = {each.split()[0]: each for each in found.removeprefix("shlibs:Depends=").split(", ")}
    loaded = [package for package, _ in QT_LIBRARIES.values() if package not in linked]
    # The certificates are for downloading the model for meaning.
    return sorted([*linked.values(), *loaded, "ca-certificates"])


def _is_elf(path):
    with open(path, "rb") as file:
        return file.read(4) == b"\x7fELF"


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def _output(*command, cwd=None):
    return subprocess.check_output(command, cwd=cwd, text=True).strip()
