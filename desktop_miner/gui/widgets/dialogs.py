"""Questions to the user. None blocks: the answer comes as a call."""

from collections.abc import Callable
from os.path import lexists, splitext
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QWidget

from desktop_miner.gui.plain import one_line, qt_spans
from desktop_miner.gui.widgets.buttons import Button, Handler
from desktop_miner.gui.widgets.labels import Label
from desktop_miner.gui.widgets.layout import column, frame, row

_WIDTH = 520


def fit_window(dialog: QWidget, width: int, height: int) -> None:
    """Give a dialog this size, or that of its window if that is smaller."""
    size, parent = QSize(width, height), dialog.parentWidget()
    dialog.resize(size.boundedTo(parent.window().size()) if parent else size)


def confirm(
    parent: QWidget, question: str, detail: str, verb: str, confirmed: Handler, listing: QWidget | None = None
) -> None:
    """Cancel has the focus, so that a stray Enter destroys nothing. `listing` shows what is affected."""
    note = Label(detail, "muted", wrap=True)
    dialog, cancel = _dialog(parent, question, frame(column(listing, note, grow=listing)) if listing else note, verb)
    if listing:
        fit_window(dialog, 820, 440)
    dialog.accepted.connect(confirmed)
    cancel.setFocus()
    _open(dialog)


def inform(parent: QWidget, heading: str, detail: str) -> None:
    dialog, cancel = _dialog(parent, heading, Label(detail, "muted", wrap=True), "OK")
    cancel.hide()
    _open(dialog)


def ask_text(
    parent: QWidget,
    question: str,
    text: str,
    verb: str,
    answered: Callable[[str], object],
    complaint: str = "",
    tail: str = "",
) -> None:
    """`text` is selected, except for its `tail`. If it is left unchanged or emptied, it is the answer, exactly.

    `complaint` says why `text` was refused, when the question is asked again.
    """
    shown = one_line(text)
    field = QLineEdit(shown)
    field.setAccessibleName(question)
    field.setAccessibleDescription(one_line(complaint))

    def accepted() -> None:
        answered(text if field.text().strip() in ("", shown) else field.text().strip())

    form = column(field, Label(complaint, "danger", wrap=True)) if complaint else column(field)
    ask_form(parent, question, frame(form), verb, accepted)
    field.setSelection(*qt_spans(shown, [(0, len(text) - len(tail))])[0])


def ask_name(
    parent: QWidget, question: str, name: str, verb: str, answered: Callable[[str], object], complaint: str = ""
) -> None:
    """For a file's name. Its extension is not selected, so that typing keeps it."""
    ask_text(parent, question, name, verb, answered, complaint, splitext(name)[1])


def ask_form(parent: QWidget, question: str, form: QWidget, verb: str, accepted: Handler) -> None:
    """The form's first text field has the focus, and Enter in any of them accepts."""
    dialog, _cancel = _dialog(parent, question, form, verb)
    fields = list(form.findChildren(QLineEdit))
    for field in fields:
        field.returnPressed.connect(dialog.accept)
    dialog.accepted.connect(accepted)
    fields[0].setFocus()
    _open(dialog)


def pick_folder(parent: QWidget, title: str, picked: Callable[[str], object]) -> None:
    _pick(parent, title, QFileDialog.FileMode.Directory, picked)


def pick_file(parent: QWidget, title: str, picked: Callable[[str], object]) -> None:
    _pick(parent, title, QFileDialog.FileMode.ExistingFile, picked)


def pick_files(parent: QWidget, title: str, picked: Callable[[list[str]], object]) -> None:
    _pick_all(parent, title, QFileDialog.FileMode.ExistingFiles, picked)


def pick_new_file(
    parent: QWidget, title: str, name: str, picked: Callable[[str], object], ask_to_replace: bool = True
) -> None:
    """`name` is proposed, and its extension is added to a name that lacks it."""
    ending = Path(name).suffix
    dialog = QFileDialog(parent.window(), one_line(title), str(Path.home() / name), f"*{ending}")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not ask_to_replace)

    def accepted() -> None:
        # Not setDefaultSuffix(): Qt adds that after a system's own dialog has asked about the name as typed.
        typed = Path(dialog.selectedFiles()[0])
        path = f"{typed}{ending}"
        if typed.suffix.lower() == ending or (ask_to_replace and typed.suffix):
            picked(str(typed))
        elif ask_to_replace and lexists(path):
            confirm(
                parent, f"Replace {Path(path).name}?", "A file of that name exists.", "Replace", lambda: picked(path)
            )
        else:
            picked(path)

    dialog.accepted.connect(accepted)
    _open(dialog)


def _pick(parent: QWidget, title: str, mode: QFileDialog.FileMode, picked: Callable[[str], object]) -> None:
    _pick_all(parent, title, mode, lambda paths: picked(paths[0]))


def _pick_all(parent: QWidget, title: str, mode: QFileDialog.FileMode, picked: Callable[[list[str]], object]) -> None:
    dialog = QFileDialog(parent.window(), one_line(title), str(Path.home()))
    dialog.setFileMode(mode)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly, mode == QFileDialog.FileMode.Directory)
    dialog.accepted.connect(lambda: picked([str(Path(path)) for path in dialog.selectedFiles()]))
    _open(dialog)


def _dialog(parent: QWidget, question: str, body: QWidget, verb: str) -> tuple[QDialog, Button]:
    dialog = QDialog(parent.window())
    dialog.setAccessibleName(one_line(question))
    cancel, accept = Button("Cancel", dialog.reject), Button(verb, dialog.accept, "primary")
    for button in (cancel, accept):
        button.setAutoDefault(False)
    dialog.setLayout(column(Label(question, "heading", wrap=True), body, 8, row(None, cancel, accept), margins=20))
    dialog.setMinimumWidth(440)
    # Qt's own guess is the height that the text needs in a much narrower dialog.
    dialog.ensurePolished()
    dialog.resize(_WIDTH, dialog.heightForWidth(_WIDTH))
    return dialog, cancel


def _open(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
