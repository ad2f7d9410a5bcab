"""A button that shows a folder, and offers others."""

from functools import partial

from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.gui.widgets.buttons import Button, Handler, Menu
from desktop_miner.gui.widgets.dialogs import pick_folder


class FolderChoice(Button):
    def __init__(self, context: Context, name: str, none: str, changed: Handler) -> None:
        """`none` is what having no folder is called."""
        super().__init__("", self._offer, "quiet")
        self._context, self._name, self._none, self._changed = context, name, none, changed
        self.with_icon(context.theme, "folder")
        self.take(None)

    def take(self, path: str | None) -> None:
        self.path = path
        self.set_label(f"{self._name}: {wording.file_name(path) if path else self._none}", 34)

    def _choose(self, path: str | None) -> None:
        self.take(path)
        self._changed()

    def _offer(self) -> None:
        menu = Menu(self.window(), self._name)
        menu.add(self._none, partial(self._choose, None))
        for folder in self._context.monitor.pulse.folders:
            menu.add(wording.short_path(folder), partial(self._choose, folder))
        menu.add("Another folder…", lambda: pick_folder(self, "Choose a folder", self._choose))
        menu.show_below(self)
