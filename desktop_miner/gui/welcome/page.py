"""The first start: choose folders, then watch them being read."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from desktop_miner.gui import wording
from desktop_miner.gui.calls import Latest, ignore
from desktop_miner.gui.context import Context
from desktop_miner.gui.page import Page
from desktop_miner.gui.plain import caption, one_line, shortened, tooltip
from desktop_miner.gui.search.filter_bar import label as facet_label
from desktop_miner.gui.shell.status_line import summary
from desktop_miner.gui.widgets.buttons import Button
from desktop_miner.gui.widgets.dialogs import pick_folder
from desktop_miner.gui.widgets.labels import Glyph, Label, Line, ProgressBar
from desktop_miner.gui.widgets.layout import centred, clear, column, frame, row, scrolling
from desktop_miner.model import Facet, Facets
from desktop_miner.values import phrases
from desktop_miner.values.folders import FolderOffer

_FINDS_A_ROW, _SENDERS = 3, 2
_TALL = 560


class WelcomePage(Page):
    title = "Welcome"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.ticks: dict[tuple[str, ...], QCheckBox] = {}
        self._rows = QGridLayout()
        self._rows.setHorizontalSpacing(16)
        self._rows.setVerticalSpacing(9)
        self._rows.setColumnStretch(1, 1)
        self._finds: list[Facet] = []
        self._counting = Latest(context.workers.extras)
        self.start = Button("Start indexing", self._start, "primary")
        self._choosing = self._build_choice()
        self._reading = self._build_progress()
        heading = Label("Find anything in your files", "title", wrap=True)
        promise = "Your documents are read where they are. None is changed or leaves this computer."
        lead = Label(promise, "muted", wrap=True)
        for label in (heading, lead):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._title = frame(column(row(None, Glyph(context.theme, "app", size=60), None), 2, heading))
        content = column(self._title, lead, 6, self._choosing, self._reading)
        # Outside the part that scrolls, so that nobody starts without having seen the download's size.
        start = row(self._meaning, 8, self.start, grow=self._meaning)
        start.setAlignment(self.start, Qt.AlignmentFlag.AlignRight)
        self._footer = frame(row(centred(start, 540), margins=(20, 8, 20, 8)), "footer")
        page = scrolling(column(None, centred(content, 540), None, margins=(20, 14, 20, 14)))
        self.setLayout(column(page, self._footer, spacing=0, grow=page))
        self.setAcceptDrops(True)
        context.monitor.changed.connect(self._show)
        context.workers.quick.call(lambda library: library.folders.offers(), self._offer)
        self._show()

    def dropped(self, paths: list[str]) -> None:
        if self.context.monitor.indexing.folders:
            self.context.add_folders(paths)
        else:
            self._offer_folders(paths)

    def index_changed(self) -> None:
        self._counting.call(lambda library: library.search.facets(""), self._show_finds, ignore)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._title.setVisible(self.height() >= _TALL)

    def _build_choice(self) -> QWidget:
        other = Button(
            "Choose a folder…", lambda: pick_folder(self, "Choose a folder", lambda path: self._offer_folders([path]))
        )
        drop = row(None, Label("Drop a folder here, or", "muted"), other, None, margins=8)
        question = Label("Which folders should be searchable?", "heading")
        self.by_meaning = QCheckBox("Search by meaning")
        self.by_meaning.setChecked(True)
        self._download = Label(role="muted", wrap=True)
        self._meaning = frame(column(self.by_meaning, self._download, spacing=4))
        parts = question, self._rows, frame(drop, "dropzone"), Label("You can change this later, in Library.", "muted")
        return frame(column(*parts, spacing=16, margins=20), "card")

    def _build_progress(self) -> QWidget:
        self._stage = Label(role="heading")
        self._meter = ProgressBar("Indexing progress")
        self.progress = Label(role="muted", wrap=True)
        self._advice = Label(wrap=True)
        search = Button("Search now", lambda: self.context.search(""), "primary")
        footer = row(self._advice, 8, search, grow=self._advice)
        self._find_buttons = column(spacing=6)
        parts = self._stage, self._meter, self.progress, self._find_buttons, footer
        return frame(column(*parts, spacing=14, margins=20), "card")

    def _offer_folders(self, paths: list[str]) -> None:
        self._offer([FolderOffer(wording.file_name(path), [path]) for path in paths])

    def _offer(self, offers: list[FolderOffer]) -> None:
        for offer in offers:
            paths = tuple(offer.paths)
            if paths not in self.ticks:
                tick = self.ticks[paths] = QCheckBox(caption(offer.label, 30))
                tick.setAccessibleName(one_line(offer.label))
                tick.toggled.connect(self._show)
                place = Line(", ".join(map(wording.short_path, paths)), "muted")
                if offer.is_mail:
                    place.setText("The messages only, never its passwords")
                    place.setToolTip(tooltip("\n".join(map(wording.short_path, paths))))
                self._rows.addWidget(tick, len(self.ticks) - 1, 0)
                self._rows.addWidget(place, len(self.ticks) - 1, 1)
            self.ticks[paths].setChecked(True)

    def _show_finds(self, facets: Facets) -> None:
        """A first look at what was read: the commonest kinds, types and senders, each a search."""
        rows = facets.kinds[:_FINDS_A_ROW], facets.types[:_FINDS_A_ROW], facets.senders[:_SENDERS]
        groups = list(filter(None, rows))
        if (finds := [facet for group in groups for facet in group]) == self._finds:
            return
        self._finds = finds
        clear(self._find_buttons)
        for group in groups:
            self._find_buttons.addLayout(row(*map(self._find_button, group), None, spacing=6))

    def _find_button(self, facet: Facet) -> Button:
        text = f"{shortened(facet_label(facet), 26)} ({facet.count:,})"
        return Button(text, partial(self.context.search, f"{facet.filter} "), "chip")

    def _start(self) -> None:
        # Only an offer that was on the page, with its size, counts as a wish for the download.
        if self._meaning.isVisible() and self.by_meaning.isChecked():
            self.context.workers.quick.call(lambda library: library.meaning.enable_later())
        self.context.add_folders([path for paths, tick in self.ticks.items() if tick.isChecked() for path in paths])
        self.context.search_box.setFocus()

    def _show(self) -> None:
        monitor = self.context.monitor
        indexing = monitor.indexing
        self._choosing.setVisible(not indexing.folders)
        self._footer.setVisible(not indexing.folders)
        self._reading.setVisible(bool(indexing.folders))
        meaning = monitor.meaning
        self._meaning.setVisible(bool(meaning and meaning.download_mb and not meaning.enabled))
        if meaning:
            self._download.setText(
                f"“Car repair” then finds the garage’s invoice. One download from huggingface.co: "
                f"{meaning.download_mb} MB, or {meaning.largest_download_mb} MB if your files are not all in English."
            )
        self.start.setEnabled(any(tick.isChecked() for tick in self.ticks.values()))
        icon, _color, text = summary(monitor)
        read = icon == "done" or (icon == "refresh" and not indexing.reading)
        ready = read and bool(monitor.status and monitor.status.files)
        stages = {"refresh": "Reading your files", "done": "No files were found"}
        self._stage.setText("Your files are searchable" if ready else stages.get(icon, "Indexing is on hold"))
        later = (
            "Scans and pictures are being read in the background."
            if indexing.activity.progress.phase == "ocr"
            else None
        )
        files = phrases.count(monitor.status.files if monitor.status else 0, "file")
        self.progress.setText(phrases.joined(files, later) if ready and indexing.working else text)
        self._meter.setVisible(icon == "refresh" and not ready)
        self._meter.set(indexing.activity.progress.done, indexing.activity.progress.total)
        self._advice.setText(
            "Type in the box above. New and changed files are picked up by themselves."
            if ready
            else "No need to wait: type in the box above, and results appear as files are read."
        )
