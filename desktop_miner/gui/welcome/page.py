"""The first start: choose folders, then watch them being read."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.gui.page import Page
from desktop_miner.gui.plain import caption, one_line
from desktop_miner.gui.shell.status_line import summary
from desktop_miner.gui.widgets.buttons import Button
from desktop_miner.gui.widgets.dialogs import pick_folder
from desktop_miner.gui.widgets.labels import Glyph, Label, Line, ProgressBar
from desktop_miner.gui.widgets.layout import centred, column, frame, row, scrolling


class WelcomePage(Page):
    title = "Welcome"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.ticks: dict[str, QCheckBox] = {}
        self._rows = column(spacing=11)
        self.start = Button("Start indexing", self._start, "primary")
        self._choosing = self._build_choice()
        self._reading = self._build_progress()
        heading = Label("Find anything in your files", "title", wrap=True)
        promise = "Your documents are read where they are.\nNone is changed, and nothing leaves this computer."
        lead = Label(promise, "muted", wrap=True)
        for label in (heading, lead):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        logo = row(None, Glyph(context.theme, "app", size=60), None)
        content = column(logo, 2, heading, lead, 12, self._choosing, self._reading)
        self.setLayout(column(scrolling(column(None, centred(content, 540), None, margins=20))))
        self.setAcceptDrops(True)
        context.monitor.changed.connect(self._show)
        context.workers.quick.call(lambda library: library.folders.suggested(), self._offer)
        self._show()

    def dropped(self, paths: list[str]) -> None:
        if self.context.monitor.indexing.folders:
            self.context.add_folders(paths)
        else:
            self._offer(paths)

    def _build_choice(self) -> QWidget:
        other = Button(
            "Choose a folder…", lambda: pick_folder(self, "Choose a folder", lambda path: self._offer([path]))
        )
        drop = row(None, Label("Drop a folder here, or", "muted"), other, None, margins=14)
        question = Label("Which folders should be searchable?", "heading")
        self.by_meaning = QCheckBox("Search by meaning")
        self.by_meaning.setChecked(True)
        self._download = Label(role="muted", wrap=True)
        self._meaning = frame(column(self.by_meaning, self._download, spacing=4))
        footer = row(Label("You can change this later, in Library.", "muted"), None, self.start)
        parts = question, self._rows, frame(drop, "dropzone"), self._meaning, footer
        return frame(column(*parts, spacing=16, margins=20), "card")

    def _build_progress(self) -> QWidget:
        self._stage = Label(role="heading")
        self._meter = ProgressBar("Indexing progress")
        self.progress = Label(role="muted", wrap=True)
        self._advice = Label(wrap=True)
        search = Button("Search now", lambda: self.context.search(""), "primary")
        footer = row(self._advice, 8, search, grow=self._advice)
        return frame(column(self._stage, self._meter, self.progress, footer, spacing=14, margins=20), "card")

    def _offer(self, paths: list[str]) -> None:
        for path in paths:
            if path not in self.ticks:
                tick = self.ticks[path] = QCheckBox(caption(wording.file_name(path), 30))
                tick.setAccessibleName(one_line(wording.file_name(path)))
                tick.toggled.connect(self._show)
                place = Line(wording.short_path(path), "muted")
                self._rows.addLayout(row(tick, place, grow=place))
            self.ticks[path].setChecked(True)

    def _start(self) -> None:
        # Only an offer that was on the page, with its size, counts as a wish for the download.
        if self._meaning.isVisible() and self.by_meaning.isChecked():
            self.context.workers.quick.call(lambda library: library.meaning.enable_later())
        self.context.add_folders([path for path, tick in self.ticks.items() if tick.isChecked()])
        self.context.search_box.setFocus()

    def _show(self) -> None:
        monitor = self.context.monitor
        indexing = monitor.indexing
        self._choosing.setVisible(not indexing.folders)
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
        files = wording.count(monitor.status.files if monitor.status else 0, "file")
        self.progress.setText(wording.joined(files, later) if ready and indexing.working else text)
        self._meter.setVisible(icon == "refresh" and not ready)
        self._meter.set(indexing.activity.progress.done, indexing.activity.progress.total)
        self._advice.setText(
            "Type in the box above. New and changed files are picked up by themselves."
            if ready
            else "No need to wait: type in the box above, and results appear as files are read."
        )
