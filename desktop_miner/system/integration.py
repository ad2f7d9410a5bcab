"""Installing for one user on a Linux desktop: launcher, icon, search providers, systemd unit and command."""

import os
import shlex
import sys
from pathlib import Path
from string import Template

import platformdirs

from desktop_miner.errors import MinerError
from desktop_miner.system import installation
from desktop_miner.system.files import write_atomically

UNIT = "desktop-miner.service"
UNIT_TEMPLATE = f"desktop/{UNIT}"

_GNOME_PROVIDER = "gnome-shell/search-providers/desktop-miner.ini"
_MARK = "Written by desktop-miner install-desktop, which replaces or removes a file only if it has this line."

DATA_FILES = {
    "desktop/desktop-miner.desktop": "applications/desktop-miner.desktop",
    "icons/app.svg": "icons/hicolor/scalable/apps/desktop-miner.svg",
    "desktop/desktop-miner.metainfo.xml": "metainfo/local.desktop_miner.DesktopMiner.metainfo.xml",
    "desktop/search-provider.service": "dbus-1/services/local.desktop_miner.SearchProvider.service",
    "desktop/krunner.desktop": "krunner/dbusplugins/desktop-miner.desktop",
    "desktop/search-provider.ini": _GNOME_PROVIDER,
}
"""Each template in the resources, and its place in a data folder such as ~/.local/share or /usr/share."""


def filled(template: str, command: list[str], mark: str) -> str:
    """The text of a file that starts the app by `command`, with `mark` as a comment."""
    text = Template(installation.resource(template).read_text("utf-8")).substitute(
        mark=mark,
        program=shlex.join(installation.program()),
        window=installation.as_desktop_exec(command),
        quick=installation.as_desktop_exec([*command, "toggle", "--quick"]),
        # The bus undoes the file's escapes, then splits the line as a shell would.
        provider=shlex.join([*command, "search-provider"]).replace("\\", "\\\\").replace("\n", "\\n"),
        watch=_as_systemd_exec([*command, "watch"]),
    )
    return text if mark in text else f"{text}<!-- {mark} -->\n"


def install() -> tuple[list[Path], list[Path]]:
    """Returns the files that were written, and those that were left because they are someone else's."""
    written, left = [], []
    for source, target in _places().items():
        if os.path.lexists(target) and not _is_ours(target):
            left.append(target)
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(target, os.fsencode(filled(source, installation.own_command(), _MARK)))
        if source.endswith(".sh"):
            target.chmod(0o755)
        written.append(target)
    return written, left


def uninstall() -> list[Path]:
    """Returns the files that were removed. An enabled unit is disabled."""
    ours = [target for target in _places().values() if _is_ours(target)]
    enabled = [unit.parent / "default.target.wants" / UNIT for unit in ours if unit.name == UNIT]
    ours += [link for link in enabled if link.is_symlink()]
    for path in ours:
        path.unlink()
    return ours


def gnome_step() -> str | None:
    """GNOME Shell looks for search providers in system folders only. Returns the command that is left to run."""
    if "GNOME" not in os.environ.get("XDG_CURRENT_DESKTOP", "") or _gnome_copies():
        return None
    ours = platformdirs.user_data_path() / _GNOME_PROVIDER
    return shlex.join(["sudo", "install", "-D", "-m644", str(ours), f"/usr/local/share/{_GNOME_PROVIDER}"])


def gnome_undo_step() -> str | None:
    """The command that removes what `gnome_step` put in place."""
    copies = [str(copy) for copy in _gnome_copies() if _is_ours(copy)]
    return shlex.join(["sudo", "rm", *copies]) if copies else None


def _gnome_copies() -> list[Path]:
    folders = platformdirs.site_data_dir(multipath=True).split(os.pathsep)
    return [copy for folder in folders if (copy := Path(folder, _GNOME_PROVIDER)).exists()]


def _places() -> dict[str, Path]:
    if sys.platform in ("win32", "darwin"):
        raise MinerError("install-desktop is for Linux desktops. Here, make a shortcut to the bundled app.")
    data, config = platformdirs.user_data_path(), platformdirs.user_config_path()
    return {
        **{template: data / place for template, place in DATA_FILES.items()},
        UNIT_TEMPLATE: config / "systemd/user" / UNIT,
        "desktop/desktop-miner.sh": Path.home() / ".local/bin/desktop-miner",
    }


def _is_ours(path: Path) -> bool:
    return path.is_file() and not path.is_symlink() and _MARK.encode() in path.read_bytes()


def _as_systemd_exec(command: list[str]) -> str:
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "%": "%%", "$": "$$"})
    # systemd refuses some characters in a program's path, and none in an argument.
    through_env = command if command[0] == "/usr/bin/env" else ["/usr/bin/env", *command]
    return " ".join(f'"{argument.translate(escapes)}"' for argument in through_env)
