"""The library's folders, and the state of indexing."""

from functools import partial

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from desktop_miner.gui import wording
from desktop_miner.gui.calls import Job
from desktop_miner.gui.context import Context
from desktop_miner.gui.library.card import Card, setting
from desktop_miner.gui.shell.status_line import summary
from desktop_miner.gui.widgets.buttons import Button, Menu, icon_button
from desktop_miner.gui.widgets.dialogs import confirm, pick_folder
from desktop_miner.gui.widgets.labels import Banner, Glyph, Label, Line, ProgressBar
from desktop_miner.gui.widgets.layout import clear, column, frame, row
from desktop_miner.model import FolderStatus
from desktop_miner.values import phrases
from desktop_miner.values.folders import FolderOffer


class IndexingCard(Card):
    tab = "Folders"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._state = Label(role="muted", wrap=True, selectable=True)
        self._pause = Button("Pause", context.monitor.toggle_pause)
        self._rescan = Button("Check for changes", self._check)
        self._meter = ProgressBar("Indexing progress")
        self._notes = Banner(context.theme)
        self.fill(setting("Indexing", self._state, self._rescan, self._pause), self._meter, self._notes)

    def refresh(self) -> None:
        indexing = self.context.monitor.indexing
        self._state.setText(summary(self.context.monitor)[2])
        self._pause.set_label("Resume" if indexing.paused else "Pause")
        self._rescan.setEnabled(bool(indexing.folders) and not indexing.paused)
        self._meter.setVisible(indexing.working)
        self._meter.set(indexing.activity.progress.done, indexing.activity.progress.total)
        self._notes.say("\n".join(indexing.activity.notes))

    def _check(self) -> None:
        self.context.workers.quick.call(lambda library: library.background.rescan(), self.context.monitor.refresh)
        self.context.notify("Checking every folder for changes")


class FoldersCard(Card):
    tab = "Folders"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.rows: dict[str, FolderRow] = {}
        self._list = column(spacing=0)
        self._note = Label(role="muted", wrap=True)
        add = Button("Add a folder…", self._add, "primary").with_icon(context.theme, "plus")
        self._usual = Button("Add mail or a usual folder…", self._find_offers, "link")
        self.fill(setting("Folders", self._note, add), self._list, row(self._usual, None))

    def refresh(self) -> None:
        status = self.context.monitor.status
        folders = status.folders if status else []
        # Rows are kept while their counts change, so that an open menu and the focus stay.
        if [folder.path for folder in folders] != list(self.rows):
            clear(self._list)
            self.rows = {folder.path: FolderRow(self.context, folder) for folder in folders}
            for each in self.rows.values():
                self._list.addWidget(each)
        for folder in folders:
            self.rows[folder.path].show_folder(folder)
        state = "Searched with all their subfolders." if folders else "None yet." if status else "Counting…"
        self._note.setText(f"{state} Drop a folder here to add it.")

    def _add(self) -> None:
        pick_folder(self, "Add a folder", lambda path: self.context.add_folders([path]))

    def _find_offers(self) -> None:
        self.context.workers.quick.call(lambda library: library.folders.offers_left(), self._show_offers)

    def _show_offers(self, offers: list[FolderOffer]) -> None:
        menu = Menu(self.window(), "Found on this computer")
        menu.add("Found on this computer" if offers else "All that was found is in the library")
        for offer in offers:
            menu.add(offer.label, partial(self.context.add_folders, offer.paths))
        menu.show_below(self._usual)


class FolderRow(QWidget):
    def __init__(self, context: Context, folder: FolderStatus) -> None:
        super().__init__()
        self._context = context
        self._folder = folder
        self._name = wording.file_name(folder.path)
        self._busy = ""
        self._glyph = Glyph(context.theme, "folder", size=24)
        self.state = Line(role="muted")
        self._count = Label(role="muted")
        self._moved = Button("This folder has moved…", self._relocate)
        self._more = icon_button(context.theme, "more", f"Options for {self._name}", self._show_menu)
        labels = column(Line(self._name), self.state, spacing=1)
        line = row(self._glyph, labels, self._moved, self._count, self._more, spacing=12, grow=labels)
        self.setLayout(column(frame(role="rule"), line, spacing=7, margins=(0, 0, 0, 7)))

    def show_folder(self, folder: FolderStatus) -> None:
        self._folder = folder
        self._glyph.set(*(("folder", "accent") if folder.online else ("warning", "warning")))
        self.state.setText(
            self._busy
            or phrases.joined(
                None if folder.online else "Offline",
                wording.short_path(folder.path),
                "reads all pictures" if folder.ocr_pictures else None,
                "forgets text while offline" if folder.forget_offline else None,
            )
        )
        self._count.setText(phrases.count(folder.files, "file"))
        self._moved.setVisible(not folder.online)
        self.setEnabled(not self._busy)

    def _show_menu(self) -> None:
        folder = self._folder
        menu = Menu(self.window(), f"Options for {self._name}")
        menu.add("Show in folder", partial(self._context.opener.show_in_folder, folder.path))
        menu.add("This folder has moved…", self._relocate)
        menu.addSeparator()
        ocr, forget = folder.ocr_pictures, folder.forget_offline
        menu.add("Read text in all pictures (OCR)", partial(self._configure, ocr_pictures=not ocr), checked=ocr)
        menu.add("Forget its text while offline", partial(self._configure, forget_offline=not forget), checked=forget)
        menu.addSeparator()
        menu.add("Forget this folder…", self._forget)
        menu.show_below(self._more)

    def _configure(self, **options: bool) -> None:
        path = self._folder.path
        self._run("Saving…", lambda library: library.folders.configure(path, **options))

    def _relocate(self) -> None:
        old = self._folder.path
        pick_folder(
            self,
            f"Where is {self._name} now?",
            lambda new: self._run("Following it to its new place…", lambda library: library.folders.relocate(old, new)),
        )

    def _forget(self) -> None:
        path = self._folder.path
        confirm(
            self,
            f"Forget “{self._name}”?",
            "Its files stay where they are. Their text is erased from the index, so searches no longer find them. "
            "Your marks on them are erased too, and their moves can no longer be undone.",
            "Forget",
            partial(self._run, "Erasing its text from the index…", lambda library: library.folders.forget(path)),
        )

    def _run(self, doing: str, job: Job[object]) -> None:
        context = self._context

        def finish(message: str | None) -> None:
            if isValid(self):
                self._show_busy("")
            if message:
                context.notify(message)
            context.monitor.refresh()

        self._show_busy(doing)
        context.workers.slow(job, lambda _result: finish(None), finish)

    def _show_busy(self, doing: str) -> None:
        self._busy = doing
        self.show_folder(self._folder)
