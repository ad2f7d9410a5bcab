"""Interest profiles: their patterns, the library in their order, and their new matches."""

from collections import deque
from functools import partial

from PySide6.QtGui import QShowEvent

from desktop_miner.gui import wording
from desktop_miner.gui.charts.bars import Bars
from desktop_miner.gui.charts.canvas import Datum
from desktop_miner.gui.charts.chart import Chart
from desktop_miner.gui.context import Context
from desktop_miner.gui.long_work import LongJob
from desktop_miner.gui.topics import topic_jobs
from desktop_miner.gui.topics.tab import Tab
from desktop_miner.gui.widgets.buttons import Advanced, Button, Choice, Menu, icon_button
from desktop_miner.gui.widgets.dialogs import ask_text, confirm, pick_files
from desktop_miner.gui.widgets.labels import Label, Line
from desktop_miner.gui.widgets.layout import column, row
from desktop_miner.gui.widgets.sortable_table import Column, SortableTable
from desktop_miner.gui.widgets.tabs import FoldingTabs
from desktop_miner.model import Hit, Place
from desktop_miner.values import phrases
from desktop_miner.values.profiles import Method, Profile

_METHODS: dict[Method, str] = {
    "best": "Best",
    "patterns": "Patterns",
    "rocchio": "Rocchio",
    "bm25": "BM25",
    "svm": "SVM",
}
_PATTERNS = 8


class ProfilesTab(Tab):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "profile", gentle=True)
        theme = context.theme
        self.overview = topic_jobs.ProfileOverview([])
        self._chosen_name = ""
        self._changes: deque[LongJob[None]] = deque()
        self._stale = False
        columns: list[Column[Profile]] = [
            Column("Interest", lambda profile: profile.name, lambda profile: profile.name.casefold()),
            Column("New", lambda profile: f"{profile.new:,}" if profile.new else "", lambda profile: profile.new, 6),
        ]
        self.table = SortableTable(
            theme, "Interests", columns, lambda each: "presentation" if each.new else "other", _name
        )
        self.heading = Line(role="heading")
        self.terms = Label(role="muted", wrap=True, selectable=True)
        self.chart = Chart(theme, "Patterns of the liked files")
        self.lists = FoldingTabs(["Ranked", "New", "Liked", "Not liked"])
        self._method = Choice(theme, "Ranking", _METHODS, "best")
        self._seen = Button(
            "Mark as seen", lambda: self._change(partial(topic_jobs.mark_seen, self._shown_name)), "link"
        )
        tools = (
            Button("Add liked…", partial(self._pick, True), "quiet"),
            Button("Add not liked…", partial(self._pick, False), "quiet"),
            Button("Delete…", self._delete, "quiet"),
        )
        for icon, name, liked in (("like", "More like this", True), ("unlike", "Not this", False)):
            self.preview.header.tools.addWidget(
                icon_button(theme, icon, name, partial(self._add_current_as_example, liked))
            )
        new = row(Button("New interest…", self._pick_new).with_icon(theme, "plus"), None, margins=(4, 2, 0, 4))
        self.arrange(
            column(
                new,
                self.table,
                row(Advanced(theme, self._method), None),
                spacing=2,
                margins=(6, 6, 6, 8),
                grow=self.table,
            ),
            column(
                row(self.heading, *tools, spacing=0, grow=self.heading),
                self.terms,
                self.chart,
                spacing=4,
                margins=(14, 8, 12, 6),
                grow=self.chart,
            ),
            row(self.lists, self._seen, grow=self.lists, margins=(10, 4, 8, 4)),
        )
        self.files.extend_menu = self._extend_menu
        self.table.moved.connect(self._on_moved)
        self.lists.chosen.connect(lambda: self._show_list())
        self._method.changed.connect(self._refresh)
        self.chart.activated.connect(context.search)
        self.say("clock", "Reading your interests…")

    @property
    def _shown_name(self) -> str:
        """The profile that the buttons act on. While the chosen one loads, that is still the one before it."""
        return self.overview.current.name if self.overview.current else ""

    def showEvent(self, event: QShowEvent) -> None:
        # The Search page may have kept a profile meanwhile.
        self._refresh()

    def index_changed(self) -> None:
        super().index_changed()
        if self.isVisible():
            self._refresh()

    def dropped(self, paths: list[str]) -> None:
        self._name_new(paths)

    def _pick_new(self) -> None:
        pick_files(self, "Pick a few files that you like", self._name_new)

    def _name_new(self, paths: list[str]) -> None:
        def learn(name: str) -> None:
            self._chosen_name = name
            self._learn(name, True, paths)

        proposal = wording.file_name(paths[0]).partition(".")[0]
        ask_text(self, "Name this interest", proposal, "Learn", learn)

    def _pick(self, liked: bool) -> None:
        title = "Files that you like" if liked else "Files that you do not like"
        pick_files(self, title, partial(self._learn, self._shown_name, liked))

    def _add_current_as_example(self, liked: bool) -> None:
        if hit := self.files.current:
            self._learn(self._shown_name, liked, [hit.path], hit.member)

    def _learn(self, name: str, liked: bool, paths: list[str], member: str | None = None) -> None:
        places = [Place(path, member) for path in paths]
        self._change(partial(topic_jobs.learn, name, places if liked else [], [] if liked else places, True))

    def _delete(self) -> None:
        detail = "Its examples and flags are forgotten. No file is touched."
        delete = partial(self._change, partial(topic_jobs.delete, self._shown_name))
        confirm(self, f"Delete “{self._shown_name}”?", detail, "Delete interest", delete)

    def _extend_menu(self, menu: Menu, hit: Hit) -> None:
        menu.add("More like this", partial(self._add_current_as_example, True))
        menu.add("Not this", partial(self._add_current_as_example, False))
        if self.lists.current in ("Liked", "Not liked"):
            menu.add(
                "Stop using as an example",
                partial(self._change, partial(topic_jobs.remove_example, self._shown_name, hit.place)),
            )

    def _on_moved(self) -> None:
        if (profile := self.table.current) and profile.name != self._chosen_name:
            self._chosen_name = profile.name
            self._refresh()

    def _change(self, job: LongJob[None]) -> None:
        self._changes.append(job)
        self._refresh()

    def _refresh(self) -> None:
        """One job at a time, so that no change is cancelled by the next."""
        self._stale = True
        if self.work.busy:
            return
        self.show_progress()
        if self._changes:
            self.work.start(self._changes.popleft(), lambda _: self._refresh(), self._on_change_failed)
        else:
            self._stale = False
            self.work.start(partial(topic_jobs.overview, self._chosen_name, self._method.value), self._take, self._fail)

    def _on_change_failed(self, message: str) -> None:
        self.context.notify(message)
        self._refresh()

    def _fail(self, message: str) -> None:
        self.say("warning", "Your interests cannot be shown", message, ("Try again", self._refresh))

    def _take(self, overview: topic_jobs.ProfileOverview) -> None:
        self.context.profiles_changed.emit()
        if self._changes or (self._stale and (not overview.current or overview.current.name != self._chosen_name)):
            self._refresh()
            return
        before, self.overview, profile = self.overview.current, overview, overview.current
        self.table.blockSignals(True)
        self.table.show_items(overview.profiles)
        if profile:
            self.table.selectRow(self.table.rows.items.index(profile))
        self.table.blockSignals(False)
        if profile:
            self._chosen_name = profile.name
            self._show_profile(profile, same=before is not None and before.name == profile.name)
        else:
            detail = (
                "Pick a few files that you like. The library is ranked by them, and new matches are flagged as they "
                "arrive. “More like this” on the Search page can be kept here too."
            )
            self.say("like", "No interests yet", detail, ("Pick files…", self._pick_new))
        if self._stale:
            self._refresh()

    def _show_profile(self, profile: Profile, same: bool) -> None:
        interest = self.overview.interest
        self.heading.setText(profile.name)
        gone = f"{phrases.count(len(profile.missing), 'example')} no longer in the library" if profile.missing else None
        terms = ", ".join(term.word for term in interest.terms[:16]) if interest else self.overview.failure
        self.terms.setText(phrases.joined(terms, gone))
        bars = [
            Datum(
                " ".join(each.words),
                " … ".join(each.words),
                each.support,
                note=f"{phrases.count(each.support, 'paragraph')} of {phrases.count(each.documents, 'liked file')}",
            )
            for each in (interest.patterns[:_PATTERNS] if interest else ())
        ]
        self.chart.show_figure(Bars(sorted(bars, key=lambda bar: -bar.value)))
        self.lists.buttons["New"].set_label(f"New ({profile.new:,})" if profile.new else "New")
        if not same:
            self.lists.mark("New" if profile.new else "Ranked")
        self.show_content()
        self._show_list(keep_place=same)

    def _show_list(self, keep_place: bool = False) -> None:
        overview, chosen = self.overview, self.lists.current
        self._seen.setVisible(chosen == "New" and bool(overview.new))
        if chosen == "Ranked":
            self.show_hits(overview.ranked, "No other document is like these.", keep_place)
        elif chosen == "New":
            self.show_hits(overview.new, "Nothing new. Matches appear here as their files arrive.", keep_place)
        elif overview.current:
            places = overview.current.like if chosen == "Liked" else overview.current.unlike
            self.show_places(places, "None yet. Files that you do not like make the ranking sharper.")


def _name(profile: Profile) -> str:
    return profile.name
