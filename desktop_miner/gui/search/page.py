"""The Search page: chips, results and preview, for the query in the shell's search box."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QStackedWidget, QWidget

from desktop_miner.gui.calls import ignore
from desktop_miner.gui.clusters.chips import TopicChips
from desktop_miner.gui.context import Context
from desktop_miner.gui.page import Page
from desktop_miner.gui.plain import shortened
from desktop_miner.gui.preview.pane import PreviewPane
from desktop_miner.gui.preview.panes import Panes
from desktop_miner.gui.preview.section import Subject
from desktop_miner.gui.preview.summaries import show_summary
from desktop_miner.gui.search.filter_bar import LONGEST, FilterBar, FilterChip, label
from desktop_miner.gui.search.no_hits import explain_no_hits
from desktop_miner.gui.search.results_view import ResultsView
from desktop_miner.gui.search.runner import SearchRunner, SearchState
from desktop_miner.gui.search.table import COLUMNS
from desktop_miner.gui.search.view_switch import ViewSwitch
from desktop_miner.gui.topics.interests import keep_as_profile
from desktop_miner.gui.widgets.buttons import Button, Choice, Menu, icon_button, key_names, shortcut
from desktop_miner.gui.widgets.dialogs import ask_text
from desktop_miner.gui.widgets.labels import Line
from desktop_miner.gui.widgets.layout import column, frame, row
from desktop_miner.gui.widgets.message import Message
from desktop_miner.model import Facet, Facets, Hit, Place, Ranker, Results, Sort, Understood
from desktop_miner.values import phrases
from desktop_miner.values.reports import Selection

RANKERS: dict[Ranker, str] = {"best": "Best", "cosine": "Cosine (tf-idf)", "bm25": "BM25", "lsi": "LSI"}
SORTS: dict[Sort, str] = {"relevance": "Relevance", **{sort: column.heading for sort, column in COLUMNS.items()}}
_FULL_WIDTH = 84
"""In average characters. In less room, the menus drop their names so that the count stays whole."""
_LOW_LINES = 24
"""In lines of text. On a lower page, filters and topics share a line, and a snippet has one line."""
_LIKE_KEYS, _UNLIKE_KEYS = "Ctrl+M", "Ctrl+Shift+M"


class SearchPage(Page):
    title = "Search"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.searcher = SearchRunner(self, context.workers, lambda: self.files.screenful())
        self._names: dict[Place, str] = {}
        """The names of the files marked "more like this" or "not this"."""
        self._correction = ""
        self._corrected = False
        """Whether the results are those of the correction already."""
        self._understood: list[Understood] = []
        self._failure: str | None = None
        self._enter: bool | None = None
        """Set when Enter was pressed before the results came: True with Ctrl, else False."""
        self._sort_before_pictures: Sort = "relevance"
        self._build()
        self._connect()
        self._ask(text=context.search_box.text(), ranker=self.ranking.value, by_meaning=context.monitor.by_meaning)

    def _build(self) -> None:
        context, theme = self.context, self.context.theme
        self.chips = FilterBar(theme)
        self.topics = TopicChips(context)
        self.summary = Line(role="muted")
        self.sorting = Choice(theme, "Sort", SORTS, "relevance")
        self.ranking = Choice(theme, "Ranking", RANKERS, context.preferences.choice("ranking", RANKERS))
        self.save = icon_button(theme, "bookmark", "Save this search", self._toggle_saved, "Ctrl+D")
        self.save.setCheckable(True)
        self._more = icon_button(theme, "more", "Do more with these results", self._offer_more)
        self.did_you_mean = Button("", self._switch_spelling, "link")
        self.spelling = Line(role="muted")
        self.files = ResultsView(context)
        self.views = ViewSwitch(context)
        self.files.extend_menu = self._extend_menu
        self.files.selection.all_places = self.searcher.all_places
        self.message = Message(theme)
        self._results = QStackedWidget()
        self._results.addWidget(self.files)
        self._results.addWidget(self.message)
        self.preview = PreviewPane(context)
        for icon, name, liked, keys in (
            ("like", "More like this", True, _LIKE_KEYS),
            ("unlike", "Not this", False, _UNLIKE_KEYS),
        ):
            self.preview.header.tools.addWidget(
                icon_button(theme, icon, name, partial(self._rate_current, liked), keys)
            )
        tools = _ResultsBar(self.summary, self.sorting, self.ranking, self.views, self.save, self._more)
        correction = row(self.did_you_mean, None, margins=(8, 0, 8, 0))
        notice = row(self.spelling, margins=(16, 0, 8, 0))
        left = frame(column(tools, notice, correction, self.files.table, self._results, spacing=0), "sheet")
        self.panes = Panes(left, self.preview, context.preferences, "search_panes")
        self._chip_lines = column(self.chips, self.topics, spacing=0, grow=self.chips)
        self.setLayout(column(self._chip_lines, self.panes, spacing=0, grow=self.panes))
        self._show_spelling(None)
        self._show_view()
        self._show_ranking()

    def _connect(self) -> None:
        context, box, searcher = self.context, self.context.search_box, self.searcher
        box.edited.connect(self._on_edited)
        box.replaced.connect(lambda: self._ask(text=box.text(), filters=(), like=(), unlike=(), as_text=()))
        box.stepped.connect(self.files.step)
        box.entered.connect(self._on_enter)
        for signal in (box.edited, box.replaced, box.stepped):
            signal.connect(self._act_on_results)
        searcher.found.connect(self._show_results)
        searcher.refreshed.connect(partial(self._show_results, keep_place=True))
        searcher.extended.connect(lambda results: self.files.rows.extend(results.hits))
        searcher.counted.connect(lambda facets: self.chips.show_facets(facets, searcher.request.filters))
        searcher.counted.connect(lambda: self.topics.follow(searcher.request.query, searcher.request.typing))
        searcher.failed.connect(self._show_failure)
        searcher.slow.connect(lambda: self.summary.setText("Searching…"))
        self.chips.picked.connect(self._toggle_filter)
        self.topics.picked.connect(lambda topic: self._ask(topic=tuple(topic.places) if topic else ()))
        self.sorting.changed.connect(lambda: self._ask(sort=self.sorting.value, reverse=False))
        self.files.table.picked.connect(self._sort_by)
        self.views.changed.connect(self._show_view)
        self.ranking.changed.connect(self._on_ranking)
        self.files.current_changed.connect(self._show_preview)
        self.files.more_wanted.connect(searcher.fetch_more)
        self.files.clicked.connect(self._add_to_recent)
        context.opener.used.connect(self._add_to_recent)
        context.saved_searches_changed.connect(self._show_saved)
        context.monitor.changed.connect(self._follow_library)
        shortcut(self, "Ctrl+Shift+C", self.files.copy_path)

    def index_changed(self) -> None:
        self.searcher.refresh()
        self.preview.reload()

    def resizeEvent(self, event: QResizeEvent) -> None:
        low, direction = self.height() < _LOW_LINES * self.fontMetrics().height(), QBoxLayout.Direction
        self._chip_lines.setDirection(direction.LeftToRight if low else direction.TopToBottom)
        self.topics.set_compact(low)
        self.files.set_compact(low)

    def _ask(self, typed: bool = False, **changes: Any) -> None:
        before = self.searcher.request
        request = replace(before, **changes)
        if request.query != before.query or ("text" in changes and before.topic):
            request = replace(request, topic=())
            self.topics.forget()
            self.panes.show_preview(False)
        self._enter = None
        self.searcher.ask(request, typed)
        self._show_saved()
        if (request.filters, request.like, request.unlike) != (before.filters, before.like, before.unlike):
            self._show_active(request)

    def _on_edited(self) -> None:
        # Feedback is about one query's results.
        text = self.context.search_box.text()
        as_text = tuple(words for words in self.searcher.request.as_text if words in text)
        self._ask(typed=True, text=text, like=(), unlike=(), as_text=as_text)

    def _act_on_results(self) -> None:
        """F2, Ctrl+T and "Actions" would otherwise stay with a list in the preview that once had the focus."""
        if self.files.isVisible():
            self.context.actions.offer(self.files.selection)

    def _take_as_text(self, *phrases: str) -> None:
        self._ask(as_text=(*self.searcher.request.as_text, *phrases))

    def _switch_spelling(self) -> None:
        if self._corrected:
            self._take_as_text(*set(self.searcher.request.text.split()) - set(self._correction.split()))
        else:
            self.context.search_box.correct(self._correction)

    def _on_ranking(self) -> None:
        self.context.preferences.set("ranking", self.ranking.value)
        self._show_ranking()
        self._ask(ranker=self.ranking.value)

    def _show_ranking(self) -> None:
        """The bar names a ranking only while it is not the usual one."""
        self.ranking.setVisible(self.ranking.value != "best")

    def _sort_by(self, sort: Sort) -> None:
        """Asking for the same order again reverses it."""
        if sort == self.sorting.value:
            self._ask(reverse=not self.searcher.request.reverse)
        else:
            self.sorting.choose(sort)

    def _show_view(self) -> None:
        self.files.table.setVisible(self.views.view == "table")
        self.files.set_view(self.views.view)

    def _suit_view(self, results: Results) -> None:
        """Pictures come in the grid and by date, which groups them. After them, view and order are as before."""
        if self.views.follow(self.searcher.request.query, results):
            if pictures := self.views.for_pictures:
                self._sort_before_pictures = self.sorting.value
            self.sorting.choose("date" if pictures else self._sort_before_pictures)

    def _on_enter(self, in_folder: bool) -> None:
        if not self.isVisible():
            return
        if self.searcher.settled:
            self.files.activate(in_folder)
        else:
            self._enter = in_folder

    def _follow_library(self) -> None:
        by_meaning = self.context.monitor.by_meaning
        if by_meaning != self.searcher.request.by_meaning:
            self._ask(by_meaning=by_meaning)
        elif self.searcher.settled and not self.files.rows.hits:
            self._show_no_hits()

    def _toggle_filter(self, facet: Facet) -> None:
        filters = self.searcher.request.filters
        others = tuple(each for each in filters if each.filter != facet.filter)
        self._ask(filters=(*filters, facet) if others == filters else others)

    def _rate_current(self, liked: bool) -> None:
        if hit := self.files.current:
            self._names[hit.place] = hit.name
            self._give_feedback(hit.place, liked)

    def _give_feedback(self, place: Place, liked: bool | None) -> None:
        """`liked` of None withdraws the feedback."""
        request = self.searcher.request
        like, unlike = (tuple(each for each in places if each != place) for places in (request.like, request.unlike))
        self._ask(like=(*like, place) if liked else like, unlike=(*unlike, place) if liked is False else unlike)

    def _extend_menu(self, menu: Menu, _hit: Hit) -> None:
        menu.add("More like this", partial(self._rate_current, True), key_names(_LIKE_KEYS))
        menu.add("Not this", partial(self._rate_current, False), key_names(_UNLIKE_KEYS))
        menu.add("Why this result?", self._explain)

    def _explain(self) -> None:
        self.preview.open_tab("Details")
        self.panes.show_preview(True)

    def _offer_more(self) -> None:
        menu, hits, request = Menu(self.window(), "These results"), self.files.rows.hits, self.searcher.request
        title = self.topics.chosen.label if self.topics.chosen else f"Results for {request.query or 'everything'}"
        summarize = partial(show_summary, self, self.context, title, [hit.place for hit in hits], request.text)
        paths = tuple(place.path for place in request.topic)
        selection = Selection(paths=paths, title=title) if paths else request.selection
        menu.add("Reverse the order", partial(self._sort_by, request.sort), checked=request.reverse)
        menu.add("Summarize these results", summarize if hits else None)
        menu.add("Report on these results", partial(self.context.report_requested.emit, selection) if hits else None)
        menu.addSeparator()
        menu.add("Advanced")
        menu.add_choice(self.ranking)
        menu.show_below(self._more)

    def _saved_name(self) -> str | None:
        query = self.searcher.request.query
        return next((saved.name for saved in self.context.saved_searches if saved.query == query), None)

    def _toggle_saved(self) -> None:
        request = self.searcher.request
        self._show_saved()
        if (name := self._saved_name()) is not None:
            self.context.unsave_search(name)
        else:
            proposal = request.text.strip() or ", ".join(map(label, request.filters))
            ask_text(self, "Name this search", proposal, "Save", partial(self.context.save_search, query=request.query))

    def _add_to_recent(self) -> None:
        request = self.searcher.request
        if self.isVisible() and request.text.strip():
            self.context.workers.quick.call(lambda library: library.history.searched(request.query), failed=ignore)

    def _show_saved(self) -> None:
        self.save.setEnabled(bool(self.searcher.request.query.strip()))
        self.save.setChecked(self._saved_name() is not None)

    def _show_active(self, request: SearchState) -> None:
        active = [(label(facet), partial(self._toggle_filter, facet)) for facet in request.filters]
        active += [(f"{one.label} first", partial(self._take_as_text, one.words)) for one in self._understood]
        for word, places in (("Like", request.like), ("Not", request.unlike)):
            active += [(f"{word} {self._names[place]}", partial(self._give_feedback, place, None)) for place in places]
        chips = [FilterChip(shortened(text, LONGEST), "close", undo) for text, undo in active]
        if request.like:
            chips.append(FilterChip("Keep as a profile", "bookmark", self._keep_as_profile, "Feedback"))
        self.chips.show_active(chips)

    def _keep_as_profile(self) -> None:
        request = self.searcher.request
        keep_as_profile(self, self.context, request.text.strip(), request.like, request.unlike)

    def _show_results(self, results: Results, keep_place: bool = False) -> None:
        request, enter = self.searcher.request, self._enter
        self._suit_view(results)
        if not self.searcher.settled:
            # The results are on their way in another order.
            self._enter = enter
            return
        self.files.show_order(request.sort, request.reverse, by_day=request.sort == "date" or not request.query)
        self._failure = None
        self._show_spelling(results)
        self._show_understood(results.understood)
        total = phrases.count(results.total, "result" if request.query.strip() else "document")
        self.summary.setText(f"{total}, {results.related:,} by meaning" if results.related else total)
        self.topics.expect(results.total if request.query.strip() else 0)
        self.files.show_hits(results.hits, keep_place)
        if results.hits:
            self._results.setCurrentWidget(self.files)
        else:
            self._show_no_hits()
        if self._enter is not None:
            in_folder, self._enter = self._enter, None
            self.files.activate(in_folder)

    def _show_spelling(self, results: Results | None) -> None:
        request = self.searcher.request
        self._correction = request.without_filters(results and results.did_you_mean or "")
        self._corrected = bool(results and results.corrected)
        typed, meant = (f"“{shortened(text.strip(), 32)}”" for text in (request.text, self._correction))
        self.spelling.setText(f"Showing results for {meant}")
        self.spelling.setVisible(self._corrected)
        self.did_you_mean.set_label(f"Search for {typed} instead" if self._corrected else f"Did you mean {meant}?")
        self.did_you_mean.setVisible(bool(self._correction))

    def _show_understood(self, understood: list[Understood]) -> None:
        if understood != self._understood:
            self._understood = understood
            self._show_active(self.searcher.request)

    def _show_no_hits(self) -> None:
        explain_no_hits(
            self.message, self.context, self.searcher.request, self._failure, partial(self._ask, filters=())
        )
        self._results.setCurrentWidget(self.message)

    def _show_failure(self, message: str) -> None:
        self._failure, self._enter = message, None
        self.files.show_hits([])
        self.summary.setText("")
        self._show_spelling(None)
        self._show_understood([])
        self.chips.show_facets(Facets(), ())
        self.topics.expect(0)
        self._show_no_hits()

    def _show_preview(self) -> None:
        hit, request = self.files.current, self.searcher.answered
        if hit is None or request is None:
            self.preview.show_subject(None)
            return
        explain = partial(request.explain, hit.place, self.files.currentIndex().row()) if request.text.strip() else None
        self.preview.show_subject(Subject(hit, request.query, request.typing, request, explain))


class _ResultsBar(QWidget):
    """The line above the results: how many there are, and their order."""

    def __init__(self, summary: Line, *buttons: QWidget) -> None:
        super().__init__()
        self._choices = [button for button in buttons if isinstance(button, Choice)]
        self.setLayout(row(summary, *buttons, spacing=2, margins=(16, 6, 8, 4), grow=summary))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for choice in self._choices:
            choice.show_name(self.width() >= _FULL_WIDTH * self.fontMetrics().averageCharWidth())
