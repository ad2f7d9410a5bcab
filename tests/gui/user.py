"""Works the window as a person does: by keys, and by the names of its controls."""

from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QFileDialog, QLabel, QLineEdit

from desktop_miner.engine.home import Home
from desktop_miner.gui.session import Session

NESTED_LAYOUTS = 12


class User:
    def __init__(self, qtbot, app, home):
        self.qtbot, self.app = qtbot, app
        self.opened, self.shown = [], []
        Home(home).create()
        self.session = Session(app, home)
        self.context, self.window = self.session.context, self.session.window
        self.box = self.context.search_box
        self.window.resize(1280, 720)
        with qtbot.waitActive(self.window):
            self.window.bring_up()
        self.wait(lambda: self.window.page is not None)

    def quit(self):
        assert self.session.close(60)
        self.window.deleteLater()
        self.app.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    @property
    def page(self):
        return self.window.page

    @property
    def preview(self):
        return self.page.preview

    def wait(self, condition):
        """Ends with the window laid out: Qt sizes a newly shown widget later, and a click before that would miss."""
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=120_000)
        for _ in range(NESTED_LAYOUTS):
            self.app.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def type(self, text):
        QTest.keyClicks(self._focus(), text)

    def press(self, keys):
        if not (self.app.activePopupWidget() or self._front().isActiveWindow()):
            # Offscreen, no window manager hands the keys back when a dialog closes.
            self._front().activateWindow()
            self.wait(self._front().isActiveWindow)
        combination = QKeySequence(keys)[0]
        QTest.keyClick(self._focus(), combination.key(), combination.keyboardModifiers())

    def search(self, text):
        """Type over what is in the box, and return the names of the hits."""
        self.box.take_focus()
        self.type(text)
        return self.names()

    def names(self):
        self.wait(lambda: self.page.searcher.settled)
        return [hit.name for hit in self.page.files.rows.hits]

    def select(self, name):
        self.page.files.select(self.names().index(name))
        self.wait(lambda: self.preview.position)

    def click(self, name):
        """Click the one visible button whose accessible name starts like this."""

        def buttons():
            found = (self.app.activePopupWidget() or self._front()).findChildren(QAbstractButton)
            return [b for b in found if b.isVisible() and b.isEnabled() and b.accessibleName().startswith(name)]

        self.wait(lambda: len(buttons()) == 1)
        (button,) = buttons()
        with self.qtbot.waitSignal(button.pressed, timeout=0):
            QTest.mouseClick(button, Qt.MouseButton.LeftButton)

    def pick(self, text):
        """Choose from the menu that is open."""
        self.wait(self.app.activePopupWidget)
        menu = self.app.activePopupWidget()
        menu.setActiveAction(next(action for action in menu.actions() if action.text().startswith(text)))
        QTest.keyClick(menu, Qt.Key.Key_Return)

    def pick_path(self, path):
        dialog = self._front()
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def drop(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromEncoded(path.as_uri().encode())])
        button, keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        self.page.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, button, keys))

    def sees(self, text):
        return any(label.isVisible() and text in label.text() for label in self.window.findChildren(QLabel))

    def wait_to_see(self, text):
        self.wait(lambda: self.sees(text))

    def _front(self):
        return self.app.activeModalWidget() or self.window

    def _focus(self):
        return self.app.activePopupWidget() or self._front().focusWidget()
