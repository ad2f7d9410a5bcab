"""What differs between desktops: opening a file, showing it in the file manager, and starting at login.

Failures are raised as `OSError`, with a message fit to show.
"""

import os
import plistlib
import re
import shutil
import stat
import subprocess
import sys
import threading
from pathlib import Path

from desktop_miner.system.installation import as_desktop_exec, clean_environment, own_command

APP_ID = "desktop-miner"
APP_NAME = "Desktop Miner"

# Opening one of these runs or installs it on at least one desktop.
_PROGRAM_SUFFIXES = frozenset(
    """
    action ahk apk app appimage applescript application appref-ms appx appxbundle au3 bash bat bin chm cmd com command
    cpl csh deb desktop diagcab exe fileloc fish flatpak flatpakref gadget hta inetloc inf jar jnlp js jse ksh lnk lua
    mpkg msc msi msix msixbundle msp mst php pif pkg pl ps1 psm1 py pyc pyo pyw pyz pyzw rb reg rpm run scf scpt scr sct
    settingcontent-ms sh snap tcl terminal tool url vb vbe vbs workflow ws wsc wsf wsh xll zsh
    """.split()  # noqa: SIM905
)
# First bytes of a script, ELF, Mach-O (thin and universal) and a launcher.
_PROGRAM_STARTS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"[Desktop Entry]")
_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"


def has_display() -> bool:
    if sys.platform in ("win32", "darwin"):
        return True
    return any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))


def is_program(path: Path) -> bool:
    """Whether opening the file could run it."""
    path = path.resolve()
    # Windows ignores dots and spaces at the end of a name.
    suffix = os.path.splitext(path.name.rstrip(". "))[1][1:].lower()
    if suffix in _PROGRAM_SUFFIXES:
        return True
    mode = path.stat().st_mode
    if not stat.S_ISREG(mode):
        return False
    # The execute bit alone proves nothing: every file on a FAT drive has it.
    if mode & 0o111 and not suffix:
        return True
    with path.open("rb") as stream:
        start = stream.read(16)
    return start.startswith(_PROGRAM_STARTS) or (start.startswith(b"MZ") and b"\0" in start)


def open_file(path: Path) -> bool:
    """Open a file in its usual app. A program or script is only shown in its folder, and the result is False."""
    _require(path)
    if is_program(path):
        show_in_folder(path)
        return False
    _open(path.absolute())
    return True


def show_in_folder(path: Path) -> None:
    """Open the file manager at the file, selected where the desktop can do that."""
    _require(path)
    path = path.absolute()
    if sys.platform == "win32":
        # Explorer parses its own command line, and exits with 1 even when it succeeds.
        subprocess.Popen(f'explorer /select,"{path}"')
    elif sys.platform == "darwin":
        _launch(["open", "-R", str(path)], "Finder could not show the file.")
    elif not _select_in_file_manager(path):
        _open(path.parent)


def open_window(query: str) -> None:
    """Search in Desktop Miner's window, which is started if it is not running."""
    _launch(own_command(f"--query={query}"), f"{APP_NAME} could not be started.")


def starts_at_login() -> bool:
    if sys.platform == "win32":
        import winreg

        try:
            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
                winreg.QueryValueEx(key, APP_NAME)
        except FileNotFoundError:
            return False
        return True
    entry = _login_file()
    # A desktop's own settings switch an entry off by marking it.
    marks = rb"(?m)^(Hidden=true|X-GNOME-Autostart-enabled=false)"
    return entry.exists() and not re.search(marks, entry.read_bytes())


def set_start_at_login(on: bool) -> None:
    if sys.platform == "win32":
        import winreg

        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
            if on:
                winreg.SetValueEx(key, APP_NAME, 0, winreg.REG_SZ, subprocess.list2cmdline(own_command("--hidden")))
            elif starts_at_login():
                winreg.DeleteValue(key, APP_NAME)
    elif on:
        entry = _login_file()
        entry.parent.mkdir(parents=True, exist_ok=True)
        entry.write_bytes(_launch_agent() if sys.platform == "darwin" else _desktop_entry())
    else:
        _login_file().unlink(missing_ok=True)


def _require(path: Path) -> None:
    if not path.exists():
        raise FileNotFoundError(f"“{path.name}” is not there now. It was moved or deleted, or its drive is unplugged.")


def _open(path: Path) -> None:
    failure = f"No app could open “{path.name}”. Choose one for it in your file manager."
    if sys.platform == "win32":
        os.startfile(path)
    elif sys.platform == "darwin":
        _launch(["open", str(path)], failure)
    elif shutil.which("xdg-open"):
        _launch(["xdg-open", str(path)], failure)
    elif shutil.which("gio"):
        _launch(["gio", "open", str(path)], failure)
    else:
        raise OSError("Files cannot be opened, because xdg-open is missing. Install the xdg-utils package.")


def _select_in_file_manager(path: Path) -> bool:
    service = "org.freedesktop.FileManager1"
    # as_uri() escapes commas, at which dbus-send would split the list.
    call = [f"--dest={service}", "/org/freedesktop/FileManager1", f"{service}.ShowItems"]
    command = ["dbus-send", "--session", "--print-reply", *call, f"array:string:{path.as_uri()}", "string:"]
    try:
        _launch(command, "No file manager answered.")
    except OSError:
        return False
    return True


def _launch(command: list[str], failure: str) -> None:
    """Start a program that may outlive us, and report it if it fails at once."""
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        command, stdin=quiet, stdout=quiet, stderr=quiet, env=clean_environment(), start_new_session=True
    )
    try:
        if process.wait(0.5):
            raise OSError(failure)
    except subprocess.TimeoutExpired:
        threading.Thread(target=process.wait, daemon=True).start()


def _login_file() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library" / "LaunchAgents" / f"{APP_ID}.plist"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "autostart" / f"{APP_ID}.desktop"


def _launch_agent() -> bytes:
    return plistlib.dumps({"Label": APP_ID, "ProgramArguments": own_command("--hidden"), "RunAtLoad": True})


def _desktop_entry() -> bytes:
    command = as_desktop_exec(own_command("--hidden"))
    return os.fsencode(f"[Desktop Entry]\nType=Application\nName={APP_NAME}\nExec={command}\nTerminal=false\n")
