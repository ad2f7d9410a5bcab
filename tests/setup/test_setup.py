import re
import runpy
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
LOCK = (ROOT / "packaging/lock.txt").read_text()
PINS = [Requirement(line) for line in LOCK.splitlines() if not line.startswith("#")]
linux = pytest.mark.skipif(sys.platform != "linux", reason="uses shell scripts in place of apt-get and sudo")


def script(name):
    """The globals of a script's functions, so that a test can change them."""
    found = runpy.run_path(str(ROOT / "packaging" / name))
    return next(value.__globals__ for value in found.values() if getattr(value, "__module__", "") == "<run_path>")


def test_the_lock_pins_every_dependency_and_names_no_place():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for wanted in map(Requirement, sum(project["optional-dependencies"].values(), project["dependencies"])):
        pinned = [str(pin.specifier)[2:] for pin in PINS if pin.name == canonicalize_name(wanted.name)]
        assert pinned, f"{wanted} is not locked. Run: python3 packaging/run.py lock"
        # A requirement with a marker may leave other platforms to another version.
        assert (any if wanted.marker else all)(version in wanted.specifier for version in pinned), wanted
    assert not re.search(r"://|--|\s/", LOCK)


def test_nothing_installed_from_the_lock_is_under_the_gpl_alone():
    notices = script("notices.py")
    is_gpl, locked = notices["is_gpl"], {pin.name for pin in PINS} - set(notices["EXEMPT"])
    assert is_gpl("AGPL-3.0-only") and is_gpl("MIT AND GPL-2.0") and not is_gpl("LGPL-3.0-only OR GPL-3.0-only")
    packages = [package for package in metadata.distributions() if canonicalize_name(package.name) in locked]
    assert len(packages) > 30
    assert [package.name for package in packages if is_gpl(notices["licence_of"](package))] == []


def test_the_set_up_runs_only_when_something_is_missing(tmp_path):
    run, calls = script("run.py"), []
    lock, python = tmp_path / "lock.txt", tmp_path / "python"

    def make_environment():
        calls.append("new")
        python.touch()
        (tmp_path / "pip").touch()

    run.update(LOCK=lock, STAMP=str(tmp_path / "stamp"), PYTHON=python, PROGRAMS=tmp_path)
    run.update(make_environment=make_environment, install=calls.append, succeeds=lambda *words: True)

    def installs(*extras):
        calls.clear()
        run["prepare"](*extras)
        return calls

    assert installs() == ["new", []]
    assert installs() == []
    assert installs("dev") == [["dev"]]
    assert installs() == installs("dev") == []
    lock.write_text("numpy==3")
    assert installs() == [["dev"]]
    python.unlink()
    assert installs() == ["new", ["dev"]]


@pytest.mark.parametrize("absent", ["pi-heif", "libpff-python", "onnxruntime", "rapidocr", "numpy"])
def test_only_a_package_that_the_app_needs_can_stop_the_set_up(absent, capsys):
    run, installed = script("run.py"), []

    def pip(*words):
        asked = words[words.index("--constraint") + 2 :]
        works = not any(word.startswith(absent) for word in asked)
        installed.extend(re.split("[>=]", word)[0] for word in asked if works)
        return works

    run.update(succeeds=pip)
    if absent == "numpy":
        with pytest.raises(SystemExit, match="could not be installed"):
            run["install"]([])
    else:
        run["install"]([])
        assert {"numpy", "py7zr", "textblob", "tokenizers", "."} <= set(installed)
        assert f"without {absent}" in capsys.readouterr().err


def test_a_package_that_is_used_for_its_data_brings_no_dependencies():
    run, bare = script("run.py"), {}

    def pip(*words):
        bare.update({re.split("[>=]", word)[0]: "--no-deps" in words for word in words})
        return True

    run.update(succeeds=pip)
    run["install"](["dev"])
    assert [bare[name] for name in ("rapidocr", "textblob", ".", "scipy", "pytest")] == [True, True, True, False, False]


@linux
@pytest.mark.parametrize(
    "user, sudo, installs", [(0, None, True), (1000, 0, True), (1000, 1, False), (1000, None, False)]
)
def test_system_packages_are_installed_where_allowed_and_else_named(tmp_path, monkeypatch, capfd, user, sudo, installs):
    # Stand-ins that only print their arguments.
    for name, status in {"apt-get": 0, "env": 0, "sudo": sudo}.items():
        if status is not None:
            (tmp_path / name).write_text(f'#!/bin/sh\necho "ran $*"\nexit {status}\n')
            (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("os.geteuid", lambda: user)
    packages = script("system_packages.py")
    packages["QT_LIBRARIES"] = {"libc.so.6": ("libc6", ""), "libabsent.so.1": ("libabsent1", "")}
    packages["provide_qt"](tesseract=True)
    out, said = capfd.readouterr()
    last = said.splitlines()[-1].strip()
    assert not out and last.endswith(" libabsent1 tesseract-ocr") and "libc6" not in said
    assert last.startswith("ran " if installs else "sudo apt-get update && sudo apt-get install")


def test_the_bundle_is_not_built_without_a_licence_text(tmp_path):
    notices, package = script("notices.py"), metadata.distribution("sentencex")
    bundled = [file.locate() for file in package.files]
    notices["write"](tmp_path / "licenses", bundled)
    assert "Permission is hereby granted" in (tmp_path / "licenses/sentencex/sentencex.txt").read_text()
    notices["KEPT"] = tmp_path
    with pytest.raises(SystemExit, match="sentencex cannot be bundled"):
        notices["write"](tmp_path / "licenses", bundled)


@linux
def test_the_debs_desktop_files_start_its_own_command(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    monkeypatch.setenv("DESKTOP_MINER_HOME", str(tmp_path / "the builder's home"))
    script("deb.py")["add_desktop_files"](tmp_path)
    text = "\n".join(path.read_text() for path in tmp_path.rglob("*.*") if path.is_file())
    commands = re.findall(r"(?m)^Exec\w*=(.*)", text.replace('"', "").replace("/usr/bin/env ", ""))
    arguments = {command.removeprefix("/usr/bin/desktop-miner") for command in commands}
    assert arguments == {"", " toggle --quick", " search-provider", " watch"}
    assert "install-desktop" not in text
