"""A document's tags and note in the preview, saved as the user leaves each field."""

import time
from functools import partial

from PySide6.QtGui import QHideEvent, QShowEvent

from desktop_miner.gui.calls import ignore
from desktop_miner.gui.context import Context
from desktop_miner.gui.preview.section import Section, Subject
from desktop_miner.gui.tags.editor import Change, TagEditor
from desktop_miner.gui.widgets.labels import Label
from desktop_miner.gui.widgets.layout import column
from desktop_miner.library import Library
from desktop_miner.model import Place, Preview
from desktop_miner.values.tags import Annotation


class TagsSection(Section):
    tab = "Details"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        # One thread, so that what is shown is read after all that was saved.
        self._worker = context.workers.new()
        self._place: Place | None = None
        self._seen = 0.0
        """When the document that the fields are about was last known to be at `_place`."""
        self._asked = 0
        self.editor = TagEditor(context)
        self._error = Label(role="danger", wrap=True)
        self.setLayout(column(Label("Tags and note", "strong"), self.editor, self._error, spacing=6))
        self.editor.edited.connect(self._save)
        context.monitor.index_changed.connect(self._read)

    def load(self, subject: Subject, preview: Preview) -> None:
        hit = subject.hit
        if hit.place != self._place:
            if self.editor.is_modified and (field := self.editor.focusWidget()):
                # The list changed under the user's hands. The rest of the sentence is not about this document.
                field.clearFocus()
            self._save()
            self._place, self._seen = hit.place, time.time()
            self._error.say(None)
            self.editor.show_annotations([Annotation(hit.path, hit.member, hit.tags, hit.note)])
            self.editor.suggestions.offer([])
        self._read()

    def showEvent(self, event: QShowEvent) -> None:
        self._read()

    def hideEvent(self, event: QHideEvent) -> None:
        self._save()

    def _read(self) -> None:
        if (place := self._place) and self.isVisible() and not self._error.text():
            self._asked += 1
            self._worker.call(lambda library: library.tags.of(place), partial(self._show, self._asked), ignore)
            self.latest.call(lambda library: library.tags.suggest(place), self.editor.suggestions.offer, ignore)

    def _show(self, asked: int, annotations: list[Annotation]) -> None:
        if asked == self._asked:
            if not self.editor.is_modified:
                self._seen = time.time()
            self.editor.show_annotations(annotations)

    def _save(self) -> None:
        if (place := self._place) and (change := self.editor.take_change()):
            self._error.say(None)
            job = partial(_change, place, self._seen, change)
            self._worker.call(job, self.context.monitor.refresh, partial(self._refused, place, change))
            self._read()

    def _refused(self, place: Place, change: Change, message: str) -> None:
        """What was typed stays in the fields, to be mended."""
        if place == self._place and self.isVisible():
            self._asked += 1
            self._error.say(f"Not saved. {message}")
            self.editor.give_back(change)
        else:
            self.context.notify(f"The tags and note were not saved. {message}")


def _change(place: Place, seen: float, change: Change, library: Library) -> None:
    library.tags.change([place], seen=seen, **change)
