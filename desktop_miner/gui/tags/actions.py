"""The library's tags as the window knows them, and the questions that change them."""

import time
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from desktop_miner.features.tags.api import Tags
from desktop_miner.gui.calls import Failed, Latest, ignore
from desktop_miner.gui.long_work import LongJob, feature_job
from desktop_miner.gui.tags.editor import Change, TagEditor
from desktop_miner.gui.widgets.buttons import Menu
from desktop_miner.gui.widgets.dialogs import ask_form, ask_text, confirm, pick_new_file
from desktop_miner.gui.widgets.labels import Banner
from desktop_miner.gui.widgets.layout import column, frame
from desktop_miner.model import Place
from desktop_miner.values import phrases
from desktop_miner.values.tags import Annotation, TagCount, Tagged, tag_filter

if TYPE_CHECKING:
    from desktop_miner.gui.context import Context

_Found = tuple[list[Annotation], list[str]]
"""The documents' tags and notes, and the tags that are suggested for them."""


class TagActions(QObject):
    counted = Signal()
    """`counts` is new."""

    def __init__(self, context: "Context") -> None:
        super().__init__(context)
        self._context, self._latest = context, Latest(context.workers.new())
        self.counts: list[TagCount] = []
        context.monitor.index_changed.connect(self._count)
        self._count()

    def edit(self, parent: QWidget, named: str, places: list[Place]) -> None:
        """Ask for the tags and the note of these documents. If they are refused, it asks again with what was typed."""
        seen = time.time()

        def ask(found: _Found, refused: Change | None = None, complaint: str | None = None) -> None:
            editor, banner = TagEditor(self._context), Banner(self._context.theme)
            editor.show_annotations(found[0])
            editor.suggestions.offer(found[1])
            if refused:
                editor.enter(refused)
            elif editor.field.text():
                editor.field.setText(editor.field.text() + ", ")
            form = frame(column(banner, editor))
            banner.say(complaint)
            ask_form(parent, f"Tags and note of {named}", form, "Save", partial(save, found, editor))
            editor.field.deselect()

        def save(found: _Found, editor: TagEditor) -> None:
            if change := editor.take_change():
                what = "tags" if change["add"] or change["remove"] else "note"
                job = feature_job("tags", Tags.change, places, seen=seen, **change)
                self._run(job, f"Changed the {what} of", partial(ask, found, change))

        self._context.workers.slow(lambda library: (library.tags.of(*places), library.tags.suggest(*places)), ask)

    def fill_menu(self, menu: Menu, parent: QWidget, one: TagCount) -> None:
        menu.add("Rename…", partial(self._rename, parent, one.tag))
        menu.add("Delete…", partial(self._delete, parent, one))
        menu.addSeparator()
        menu.add("Export all tags and notes…", partial(self._export, parent))

    def _rename(self, parent: QWidget, tag: str) -> None:
        def ask(name: str, complaint: str = "") -> None:
            ask_text(parent, "Rename the tag", name, "Rename", answered, complaint)

        def answered(name: str) -> None:
            job = feature_job("tags", Tags.rename, tag, name)
            self._context.actions.run("Tagging", job, partial(renamed, name), partial(ask, name))

        def renamed(name: str, done: Tagged) -> None:
            self._tell("Renamed the tag of", done)
            if self._context.search_box.text().strip() == tag_filter(tag):
                self._context.search(tag_filter(name))

        ask(tag)

    def _delete(self, parent: QWidget, one: TagCount) -> None:
        start = partial(self._run, feature_job("tags", Tags.delete, one.tag), "Took the tag off")
        detail = f"It is taken off {phrases.count(one.files, 'file')}. The files stay."
        confirm(parent, f"Delete the tag “{one.tag}”?", detail, "Delete", start)

    def _export(self, parent: QWidget) -> None:
        def picked(path: str) -> None:
            actions = self._context.actions
            actions.run("Listing", feature_job("tags", Tags.export, path), actions.tell_exported)

        pick_new_file(parent, "Export all tags and notes", "Tags.csv", picked, ask_to_replace=False)

    def _run(self, job: LongJob[Tagged], told: str, ask_again: Failed | None = None) -> None:
        self._context.actions.run("Tagging", job, partial(self._tell, told), ask_again)

    def _tell(self, told: str, done: Tagged) -> None:
        text = f"{told} {phrases.count(done.files, 'file')}." if done.batch else "Nothing was changed."
        self._context.actions.ended.emit(text, bool(done.batch))

    def _count(self) -> None:
        self._latest.call(lambda library: library.tags.counts(), self._take, ignore)

    def _take(self, counts: list[TagCount]) -> None:
        if counts != self.counts:
            self.counts = counts
            self.counted.emit()
