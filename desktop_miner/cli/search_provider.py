"""Results for KRunner and GNOME Shell. The session bus starts this process on demand; it needs no window."""

import re
import uuid
from pathlib import Path

from desktop_miner.cli.output import plain
from desktop_miner.errors import MinerError, QueryError
from desktop_miner.gui import wording
from desktop_miner.library import Library
from desktop_miner.model import Hit
from desktop_miner.system import desktop, log
from desktop_miner.system.session_bus import Method, serve
from desktop_miner.values import phrases

BUS_NAME = "local.desktop_miner.SearchProvider"

_KRUNNER, _GNOME = "org.kde.krunner1", "org.gnome.Shell.SearchProvider2"
_IDLE_SECONDS = 600
_SHORTEST_QUERY = 3
_MOST_HITS = 8
_REMEMBERED_HITS = 500
# KRunner's "possible match". It ranks below a program whose name was typed.
_MATCH_TYPE, _TOP_RELEVANCE = 30, 0.6
_ACTIONS = [("folder", "Show in folder", "folder-open"), ("window", "Show all results", desktop.APP_ID)]
# Names from the freedesktop.org icon naming specification.
_ICONS = {
    "document": "x-office-document",
    "spreadsheet": "x-office-spreadsheet",
    "presentation": "x-office-presentation",
    "mail": "mail-read",
    "picture": "image-x-generic",
    "audio": "audio-x-generic",
    "video": "video-x-generic",
    "archive": "package-x-generic",
}
_MARKUP = re.compile(r"[<>]|&(?=#?\w+;)")
_LOOK_ALIKES = {"<": "‹", ">": "›", "&": "＆"}


class SearchProvider:
    """A result's id is random, so a caller can open only what a search gave it."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._results: dict[str, tuple[Hit, str]] = {}
        """Each recent hit and its query, by id."""

    def serve(self) -> None:
        methods = (
            Method(_KRUNNER, "Match", ("s",), "a(sssida{sv})", self._matches),
            Method(_KRUNNER, "Actions", (), "a(sss)", lambda: _ACTIONS),
            Method(_KRUNNER, "Run", ("s", "s"), "", self._act),
            Method(_KRUNNER, "Config", (), "a{sv}", lambda: {"MinLetterCount": ("i", _SHORTEST_QUERY)}),
            Method(_KRUNNER, "Teardown", (), "", lambda: None),
            Method(_GNOME, "GetInitialResultSet", ("as",), "as", self._find_terms),
            Method(_GNOME, "GetSubsearchResultSet", ("as", "as"), "as", lambda _old, terms: self._find_terms(terms)),
            Method(_GNOME, "GetResultMetas", ("as",), "aa{sv}", self._metas),
            Method(_GNOME, "ActivateResult", ("s", "as", "u"), "", lambda result, _terms, _time: self._act(result)),
            Method(_GNOME, "LaunchSearch", ("as", "u"), "", lambda terms, _time: desktop.open_window(" ".join(terms))),
        )
        home = self._library.home
        serve(BUS_NAME, methods, _IDLE_SECONDS, lambda error: log.write(home, "The search provider failed.", error))

    def _find_terms(self, terms: list[str]) -> list[str]:
        return self._find(" ".join(terms))

    def _find(self, query: str) -> list[str]:
        """Only documents with all the words: most of what is typed into a launcher is the name of a program."""
        # Two letters are a whole word in Chinese or Japanese, so the length is counted in bytes.
        if len(query.strip().encode()) < _SHORTEST_QUERY or not self._library.folders.paths():
            return []
        try:
            results = self._library.search.find(query, limit=_MOST_HITS, typing=not query[-1].isspace(), meaning=False)
        except QueryError:
            return []
        hits = [] if results.corrected else [hit for hit in results.hits if not hit.missing]
        found = {uuid.uuid4().hex: (hit, query) for hit in hits}
        self._results = dict(list(self._results.items())[-_REMEMBERED_HITS:]) | found
        return list(found)

    def _matches(self, query: str) -> list[tuple[object, ...]]:
        matches: list[tuple[object, ...]] = []
        for rank, result in enumerate(self._find(query)):
            name, description, icon = self._shown(result)
            properties = {"subtext": ("s", description), "multiline": ("b", False)}
            matches.append((result, name, icon, _MATCH_TYPE, _TOP_RELEVANCE - rank / 100, properties))
        return matches

    def _metas(self, results: list[str]) -> list[dict[str, tuple[str, str]]]:
        keys = "id", "name", "description", "gicon"
        known = (result for result in results if result in self._results)
        return [{key: ("s", text) for key, text in zip(keys, (one, *self._shown(one)), strict=True)} for one in known]

    def _shown(self, result: str) -> tuple[str, str, str]:
        """Name, description and icon. A hit's snippet has its secrets masked already."""
        hit = self._results[result][0]
        description = phrases.joined(wording.what_it_is(hit), wording.day(hit.date), hit.snippet)
        return _as_text(hit.name), _as_text(description), _ICONS.get(hit.kind, "text-x-generic")

    def _act(self, result: str, action: str = "") -> None:
        if result not in self._results:
            raise MinerError("That result is no longer known.")
        hit, query = self._results[result]
        try:
            if action == "window":
                desktop.open_window(query)
            elif action == "folder":
                desktop.show_in_folder(Path(hit.path))
            else:
                desktop.open_file(self._library.search.file_for(hit.place))
                self._library.history.opened(hit.place)
        except (MinerError, OSError):
            # A launcher shows no errors. The window says why the file cannot be opened.
            desktop.open_window(query)


def _as_text(text: str) -> str:
    """Some versions of these desktops read markup and others would show an escape, so look-alikes stand in."""
    return _MARKUP.sub(lambda found: _LOOK_ALIKES[found[0]], plain(" ".join(text.split())))
