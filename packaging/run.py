"""Runs Desktop Miner from a checkout, first setting up whatever is missing. Needs only Python 3.11.

usage: python3 packaging/run.py COMMAND [ARGUMENT...]

  app       open the window, or run the desktop-miner command that follows
  test      run the tests, on up to four cores; arguments go to pytest
  bundle    build dist/desktop-miner, which needs no Python, and on Debian or Ubuntu a .deb
  lock      write packaging/lock.txt from pyproject.toml; with --upgrade, at the newest versions
"""

import os
import sys
import zlib

ROOT = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
LOCK = os.path.join(ROOT, "packaging", "lock.txt")
VENV = os.path.join(ROOT, ".venv")
STAMP = os.path.join(VENV, "installed.txt")
PROGRAMS = os.path.join(VENV, "Scripts" if os.name == "nt" else "bin")
PYTHON = os.path.join(PROGRAMS, "python.exe" if os.name == "nt" else "python")
OLDEST_PYTHON = (3, 11)
HAS_RAPID_OCR = "from desktop_miner.engine.readers.ocr import engines; exit(not engines.rapid_models())"


def main(command="", *arguments):
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Desktop Miner needs Python 3.11 or later, and this is " + sys.version.split()[0] + ".")
    # Without bytecode, every start would compile whatever has changed since the set-up.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if command == "app":
        fresh = prepare()
        if fresh or not arguments:
            provide_system_packages(tesseract=fresh and not succeeds(PYTHON, "-c", HAS_RAPID_OCR))
        become(PYTHON, "-P", "-m", "desktop_miner", *arguments)
    elif command == "test":
        prepare("dev")
        provide_system_packages(tesseract=True)
        os.chdir(ROOT)
        os.environ["PATH"] = PROGRAMS + os.pathsep + os.environ.get("PATH", "")
        # The tests of one file share their fixtures, so they stay in one process.
        become(PYTHON, "-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile", *arguments)
    elif command == "bundle":
        import system_packages

        prepare("packaging")
        system_packages.provide_qt(tesseract=False)
        system_packages.provide_bundling()
        become(PYTHON, os.path.join(ROOT, "packaging", "bundle.py"), *arguments)
    elif command == "lock":
        write_lock(arguments)
    else:
        print(__doc__)
        sys.exit(0 if command in ("-h", "--help") else 2)


def prepare(*extras):
    """Bring .venv up to date, keeping the extras that it has. Returns whether there was anything to do."""
    # An environment survives neither a move nor another version of Python.
    place = ascii((ROOT, sys.platform, sys.version_info[:2]))
    recipe = str(zlib.crc32(read(LOCK) + read(os.path.join(ROOT, "pyproject.toml"))))
    old_place, old_recipe, *old_extras = read(STAMP).decode().splitlines() or (place, "")
    usable = old_place == place and os.path.exists(PYTHON)
    if usable and old_recipe == recipe and set(extras) <= set(old_extras):
        return False
    wanted = sorted({*extras, *old_extras})
    print("Setting up " + VENV + ". The first time, this takes a few minutes.", file=sys.stderr)
    if not usable or not any(name.startswith("pip") for name in os.listdir(PROGRAMS)):
        make_environment()
    install(wanted)
    call("The source could not be compiled.", PYTHON, "-m", "compileall", "-q", "desktop_miner")
    # Last, so that an interrupted set-up is done again.
    with open(STAMP + ".new", "w") as file:
        file.write("\n".join([place, recipe, *wanted]))
    os.replace(STAMP + ".new", STAMP)
    return True


def install(extras):
    """Install the project. If that fails, install what it cannot do without, and then whatever else can be had."""
    import tomllib

    settings = tomllib.loads(read(os.path.join(ROOT, "pyproject.toml")).decode())
    project, lists = settings["project"], settings["tool"]["desktop-miner"]
    wanted = project["dependencies"] + [each for extra in extras for each in project["optional-dependencies"][extra]]
    alone = named(wanted, lists["without-dependencies"])
    missing = []
    if not install_packages(wanted, alone):
        print("Trying again, with the optional packages one by one.", file=sys.stderr)
        dispensable = named(wanted, lists["dispensable"])
        if not install_packages([each for each in wanted if each not in dispensable], alone):
            fail("The packages could not be installed.")
        missing = [each for each in dispensable if not install_packages([each], alone)]
    call("Desktop Miner could not be installed.", *pip(), "--no-deps", "--editable", ".")
    if missing:
        print("Going on without " + ", ".join(missing) + ". To try again, delete " + STAMP + ".", file=sys.stderr)


def install_packages(requirements, alone):
    """Those that are also in `alone` come without their own dependencies. Returns whether all were installed."""
    whole, bare = [each for each in requirements if each not in alone], [each for each in requirements if each in alone]
    return (not whole or succeeds(*pip(), *whole)) and (not bare or succeeds(*pip(), "--no-deps", *bare))


def pip():
    options = ("--disable-pip-version-check", "--no-warn-conflicts", "--only-binary=:all:", "--constraint", LOCK)
    return (PYTHON, "-m", "pip", "install", *options)


def named(requirements, names):
    import re

    return [each for each in requirements if re.match(r"[\w.-]+", each)[0] in names]


def make_environment():
    import system_packages

    if not system_packages.provide_venv():
        sys.exit(1)
    call("The environment could not be made.", sys.executable, "-m", "venv", "--clear", VENV)


def provide_system_packages(tesseract):
    import system_packages

    system_packages.provide_qt(tesseract)


def write_lock(arguments):
    import shutil

    uv = shutil.which("uv")
    if uv is None:
        prepare("packaging")
        uv = os.path.join(PROGRAMS, "uv")
    options = ("--all-extras", "--universal", "--python-version=3.11", "--only-binary=:all:", "--no-annotate", "-q")
    output = ("--custom-compile-command=python3 packaging/run.py lock", "--output-file", LOCK)
    call("The lock was not written.", uv, "pip", "compile", "pyproject.toml", *options, *output, *arguments)


def read(path):
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return b""


def succeeds(*command):
    """Standard input and output are the app's: a script may be waiting for its JSON."""
    import subprocess

    return subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr) == 0


def call(failure, *command):
    if not succeeds(*command):
        fail(failure)


def fail(failure):
    sys.exit(failure + " The lines above say why; running the command again goes on from here.")


def become(*command):
    if os.name != "nt":
        os.execv(command[0], command)
    import signal
    import subprocess

    # Windows has no real exec. Ctrl-C reaches the child too, which decides what it means.
    child = subprocess.Popen(command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(child.wait())


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit("Stopped. Running the command again goes on from here.")
    except OSError as error:
        sys.exit(str(error))
