"""The user's choices: one typed object, saved as TOML."""

import os
import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, fields, replace
from typing import Any
from urllib.parse import quote_from_bytes, unquote_to_bytes

from desktop_miner.engine.home import Home
from desktop_miner.errors import SettingsError
from desktop_miner.system.files import is_inside, rebased, write_atomically

VERSION = 1
# TOML holds only Unicode, so a name with other bytes is saved percent-encoded behind this mark.
_RAW = "bytes:"


@dataclass(frozen=True)
class Root:
    """A folder that the user added."""

    path: str
    ocr_pictures: bool = False
    forget_offline: bool = False
    backup: bool = False
    """It holds copies: nothing is filed into it, and its files do not count as filed."""


@dataclass(frozen=True)
class Inbox:
    """A folder whose files wait to be filed."""

    path: str
    auto: bool = False
    rename: bool = False
    """Auto-filing also renames the files whose names mean nothing."""


@dataclass(frozen=True)
class Rule:
    """Files that match `query` go to the folder `to`, and get `tags` and a `name`. `to` and `name` may hold facts."""

    query: str
    to: str = ""
    tags: tuple[str, ...] = ()
    name: str = ""


@dataclass(frozen=True)
class Settings:
    folders: tuple[Root, ...] = ()
    exclusions: tuple[str, ...] = ()
    paused: bool = False
    on_battery: bool = False
    """Slow work goes on without mains power. The watcher turns this off once the computer is plugged in."""
    ocr: bool = True
    meaning: bool = False
    inboxes: tuple[Inbox, ...] = ()
    rules: tuple[Rule, ...] = ()
    barred_destinations: tuple[str, ...] = ()
    only_destinations: tuple[str, ...] = ()
    """If there are any, nothing outside them is suggested."""
    allowed_destinations: tuple[str, ...] = ()
    """Auto-filing may enter these although they are synced, or on another volume."""

    def root_of(self, path: str) -> Root | None:
        """The innermost added folder that holds `path`."""
        holding = (root for root in self.folders if is_inside(path, root.path))
        return max(holding, key=lambda root: len(root.path), default=None)

    def with_filing_moved(self, old: str, new: str) -> "Settings":
        """Inboxes, rules and destinations at or below `old` are now at or below `new`."""

        def moved(paths: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(rebased(path, old, new) for path in paths)

        return replace(
            self,
            inboxes=tuple(replace(inbox, path=rebased(inbox.path, old, new)) for inbox in self.inboxes),
            rules=tuple(replace(rule, to=rebased(rule.to, old, new)) for rule in self.rules),
            barred_destinations=moved(self.barred_destinations),
            only_destinations=moved(self.only_destinations),
            allowed_destinations=moved(self.allowed_destinations),
        )


class SettingsFile:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._path = home.settings
        self._backup = home.backups / home.settings.name
        self._loaded: tuple[object, Settings] = (None, Settings())

    def load(self) -> Settings:
        """The settings as they are on disk now. Cheap while the file is unchanged."""
        try:
            status = os.stat(self._path)
        except (FileNotFoundError, NotADirectoryError):
            return Settings()
        except OSError as error:
            raise SettingsError(f"Cannot read {self._path}: {error.strerror}.") from error
        stamp = (status.st_mtime_ns, status.st_size, status.st_ino)
        if stamp != self._loaded[0]:
            self._loaded = (stamp, self._parse(self._text()))
        return self._loaded[1]

    def update(self, change: Callable[[Settings], Settings]) -> Settings:
        """Change the settings, keeping the user's comments and what other processes saved meanwhile."""
        import filelock
        import tomlkit

        self._home.create()
        try:
            with filelock.FileLock(self._path.with_suffix(".lock")):
                text = self._text() if self._path.exists() else f"version = {VERSION}\n"
                old = self._parse(text)
                new = change(old)
                if new != old:
                    document, before = tomlkit.parse(text), asdict(old)
                    document.update({key: _encode(value) for key, value in asdict(new).items() if value != before[key]})
                    write_atomically(self._path, tomlkit.dumps(document).encode())
                    self._back_up()
        except OSError as error:
            raise self._home.cannot_write(error) from error
        return new

    def restore_or_back_up(self) -> None:
        """Put the backup in the place of a wiped file, or take the user's own edits into the backup."""
        import filelock

        with suppress(OSError, SettingsError), filelock.FileLock(self._path.with_suffix(".lock")):
            if self._is_wiped():
                write_atomically(self._path, self._backup.read_bytes())
                self._home.leave_notice(f"{self._path.name} was empty or damaged. It was restored from its backup.")
            else:
                self._back_up()

    def _back_up(self) -> None:
        text = self._text()
        self._parse(text)
        if not self._backup.exists() or self._backup.read_bytes() != text.encode():
            self._backup.parent.mkdir(exist_ok=True)
            write_atomically(self._backup, text.encode())

    def _is_wiped(self) -> bool:
        """Empty or with a run of zeros, as a crash leaves a file. Read as it is, it would drop every folder."""
        content = self._path.read_bytes()
        return (not content or bytes(8) in content) and self._backup.exists()

    def _text(self) -> str:
        try:
            return (self._backup if self._is_wiped() else self._path).read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            raise SettingsError(f"{self._path} is not UTF-8 text. Save it as UTF-8.") from error
        except OSError as error:
            raise SettingsError(f"Cannot read {self._path}: {error.strerror}.") from error

    def _parse(self, text: str) -> Settings:
        def refuse(word: str, problem: str) -> SettingsError:
            found = re.search(rf"^[^#\n]*(?<!\w){re.escape(word)}(?!\w)", text, re.MULTILINE)
            line = text.count("\n", 0, found.start()) + 1 if found else 1
            return SettingsError(f"{self._path}, line {line}: {problem}.")

        def checked(table: dict[str, Any], model: Root | Inbox | Rule | Settings) -> dict[str, Any]:
            known = {field.name: type(getattr(model, field.name)) for field in fields(model)}
            for key, value in table.items():
                if key not in known:
                    raise refuse(key, f"there is no setting '{key}' here, only {', '.join(known)}")
                if not isinstance(value, known[key]):
                    wanted = {bool: "true or false", str: "text in quotes", tuple: "a list"}[known[key]]
                    raise refuse(key, f"'{key}' must be {wanted}")
            return table

        try:
            table = _decode(tomllib.loads(text))
        except tomllib.TOMLDecodeError as error:
            where = str(error).replace("end of document", f"line {len(text.splitlines())}")
            raise SettingsError(f"{self._path}: {where}.") from error
        if table.pop("version", VERSION) != VERSION:
            raise refuse("version", "these settings are from a newer Desktop Miner; please upgrade")
        checked(table, Settings())
        if not all(isinstance(line, str) for line in table.get("exclusions", ())):
            raise refuse("exclusions", "each exclusion must be text in quotes")

        def whole(path: object, key: str, what: str) -> str:
            expanded = os.path.expanduser(path) if isinstance(path, str) else ""
            if not os.path.isabs(expanded):
                raise refuse(path if isinstance(path, str) and path else key, f"each {what}")
            return os.path.normpath(expanded)

        for key, noun, model in (("folders", "folder", Root), ("inboxes", "inbox", Inbox)):
            entries = [
                checked(one if isinstance(one, dict) else {"path": one}, model("")) for one in table.get(key, ())
            ]
            for entry in entries:
                entry["path"] = whole(entry.get("path"), key, f"{noun} needs an absolute 'path'")
            table[key] = tuple(model(**entry) for entry in entries)
        rules = [checked(rule, Rule("", "")) if isinstance(rule, dict) else {} for rule in table.get("rules", ())]
        if not all(rule.get("query", "").strip() for rule in rules):
            raise refuse("rules", "each rule needs a 'query'")
        for rule in rules:
            if not all(isinstance(tag, str) for tag in rule.get("tags", ())):
                raise refuse("tags", "each tag must be text in quotes")
            if rule.get("to") or not (rule.get("tags") or rule.get("name")):
                rule["to"] = whole(rule.get("to"), "rules", "rule needs an absolute folder as 'to'")
        table["rules"] = tuple(Rule(**rule) for rule in rules)
        for key in ("barred_destinations", "only_destinations", "allowed_destinations"):
            table[key] = tuple(whole(path, key, "destination must be an absolute path") for path in table.get(key, ()))
        return Settings(**table)


def _encode(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _encode(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return [_encode(item) for item in value]
    if isinstance(value, str) and (value.startswith(_RAW) or re.search("[\ud800-\udfff]", value)):
        return _RAW + quote_from_bytes(os.fsencode(value))
    return value


def _decode(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _decode(item) for key, item in value.items()}
    if isinstance(value, list):
        return tuple(_decode(item) for item in value)
    if isinstance(value, str) and value.startswith(_RAW):
        return os.fsdecode(unquote_to_bytes(value.removeprefix(_RAW)))
    return value
