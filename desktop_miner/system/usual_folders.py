"""Where people keep their files, and where mail programs keep their mail."""

import configparser
import os
from collections.abc import Iterable, Iterator
from glob import glob
from pathlib import Path

import platformdirs

_SYNCED = (
    *("Dropbox*", "OneDrive*", "Nextcloud*", "ownCloud*", "Seafile", "Sync", "MEGA", "MEGAsync", "SynologyDrive"),
    *("Google Drive", "My Drive", "Insync", "iCloudDrive", "Library/CloudStorage/*"),
)
_ICLOUD_ON_MACOS = "Library/Mobile Documents/com~apple~CloudDocs"
# Flatpak gives each app a home of its own below .var/app, and Snap below snap.
_THUNDERBIRD = (
    *(".thunderbird", ".var/app/*/.thunderbird", "snap/thunderbird/common/.thunderbird"),
    *("Library/Thunderbird", "AppData/Roaming/Thunderbird"),
)


def personal_folders() -> dict[str, list[str]]:
    """Documents, Desktop, Downloads, Pictures and the folders of sync programs, by name, as far as they exist."""
    home = Path.home()
    places = [
        *(platformdirs.user_documents_path(), platformdirs.user_desktop_path()),
        *(platformdirs.user_downloads_path(), platformdirs.user_pictures_path()),
        *_matching(home, _SYNCED),
    ]
    found: dict[str, list[str]] = {}
    for folder in _existing(places):
        found.setdefault(os.path.basename(folder), []).append(folder)
    if icloud := _existing([home / _ICLOUD_ON_MACOS]):
        found["iCloud Drive"] = icloud
    return found


def mail_stores() -> dict[str, list[str]]:
    """The folders that hold each mail program's messages. Its passwords and keys lie outside them."""
    home = Path.home()
    stores = {
        "Thunderbird": (profile / name for profile in _thunderbird_profiles(home) for name in ("Mail", "ImapMail")),
        # Evolution keeps its local folders with its data, and its copies of IMAP folders in its cache.
        "Evolution": (
            *(base / "evolution/mail" for base in (platformdirs.user_data_path(), platformdirs.user_cache_path())),
            *_matching(home, (".var/app/*/data/evolution/mail", ".var/app/*/cache/evolution/mail")),
        ),
        "Apple Mail": (home / "Library/Mail",),
        # Only .pst files can be read, and not the .ost files beside them.
        "Outlook": (store.parent for store in _matching(home, ("AppData/Local/Microsoft/Outlook/*.pst",))),
    }
    return {program: folders for program, places in stores.items() if (folders := _existing(places))}


def _thunderbird_profiles(home: Path) -> Iterator[Path]:
    for base in (*_matching(home, _THUNDERBIRD), platformdirs.user_config_path() / "thunderbird"):
        yield from (prefs.parent for prefs in _matching(base, ("*/prefs.js", "Profiles/*/prefs.js")))
        # This list also knows the profiles that were moved elsewhere.
        listed = configparser.ConfigParser(interpolation=None, strict=False)
        try:
            listed.read(base / "profiles.ini", "utf-8-sig")
        except (configparser.Error, UnicodeError):
            continue
        yield from (base / section["Path"] for section in listed.values() if section.get("Path"))


def _matching(folder: Path, patterns: Iterable[str]) -> list[Path]:
    # Unlike Path.glob, this passes over every folder that cannot be listed.
    return [folder / name for pattern in patterns for name in sorted(glob(pattern, root_dir=folder))]


def _existing(places: Iterable[Path]) -> list[str]:
    """A desktop that lacks one of its usual folders names the home folder instead, which is never meant."""
    found = dict.fromkeys(os.path.realpath(place) for place in places if os.path.isdir(place))
    return [folder for folder in found if folder != os.path.realpath(Path.home())]
