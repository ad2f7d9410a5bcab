"""The Clusters page's top bar: the trail of opened clusters, and the clustering options."""

from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from desktop_miner.gui import wording
from desktop_miner.gui.clusters.level import ClusterRequest, Level
from desktop_miner.gui.context import Context
from desktop_miner.gui.widgets.buttons import Button, Menu, icon_button
from desktop_miner.gui.widgets.dialogs import ask_text, pick_file, pick_folder
from desktop_miner.gui.widgets.labels import Line
from desktop_miner.gui.widgets.layout import row
from desktop_miner.values.clusters import MOST_CLUSTERS

_COUNTS = (2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 30)


def scope_title(request: ClusterRequest) -> str:
    if request.folder is None:
        return "All files"
    name = wording.file_name(request.folder)
    return name if request.subfolders else f"Loose files of “{name}”"


class ScopeBar(QFrame):
    changed = Signal(object)
    """New values for fields of the `ClusterRequest`."""
    back = Signal()
    folders_wanted = Signal()
    match_wanted = Signal(object)

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._root = self._here = ClusterRequest()
        theme = context.theme
        self._back = icon_button(theme, "left", "Back", self.back.emit, "Alt+Left")
        self._scope = Button("", self._offer_scopes, "quiet").with_icon(theme, "folder")
        self.trail = Line(role="strong")
        self._count = Button("", self._offer_counts, "quiet")
        self._more = icon_button(theme, "more", "More ways to group", self._offer_more)
        folders = Button("Turn into folders…", self.folders_wanted.emit)
        items = (self._back, self._scope, self.trail, self._count, self._more, 6, folders)
        self.setProperty("role", "bar")
        self.setLayout(row(*items, spacing=4, margins=(8, 5, 10, 6), grow=self.trail))

    def show_trail(self, trail: list[Level]) -> None:
        self._root, self._here = trail[0].request, trail[-1].request
        self._back.setEnabled(len(trail) > 1)
        self._scope.set_label(scope_title(self._root), 36)
        self.trail.setText("".join(f"›  {level.title}  " for level in trail[1:]))
        self._count.set_label(f"Groups: {self._here.k or 'Auto'}")

    def _ask(self, **changes: Any) -> None:
        self.changed.emit(changes)

    def _offer_scopes(self) -> None:
        menu, root = Menu(self.window(), "Files to group"), self._root
        menu.add("All files", partial(self._ask, folder=None, subfolders=True), checked=root.folder is None)
        for folder in dict.fromkeys(filter(None, (*self._context.monitor.indexing.folders, root.folder))):
            menu.add(wording.short_path(folder), partial(self._ask, folder=folder), checked=root.folder == folder)
        menu.add("Another folder…", lambda: pick_folder(self, "Folder to group", lambda path: self._ask(folder=path)))
        menu.addSeparator()
        if root.folder:
            menu.add("With its subfolders", partial(self._ask, subfolders=not root.subfolders), checked=root.subfolders)
        inside = "With messages, attachments and archive entries"
        menu.add(inside, partial(self._ask, members=not root.members), checked=root.members)
        menu.show_below(self._scope)

    def _offer_counts(self) -> None:
        menu = Menu(self.window(), "Number of groups")
        for count in (None, *_COUNTS):
            menu.add(str(count or "Auto"), partial(self._ask, k=count), checked=count == self._here.k)
        menu.add("Another number…", lambda: ask_text(self, "How many groups?", "40", "Group", self._take_count))
        menu.show_below(self._count)

    def _take_count(self, typed: str) -> None:
        if typed in map(str, range(1, MOST_CLUSTERS + 1)):
            self._ask(k=int(typed))
        else:
            self._context.notify(f"The number of groups must be from 1 to {MOST_CLUSTERS}.")

    def _offer_more(self) -> None:
        menu, here = Menu(self.window(), "More ways to group"), self._here
        for method, name in (("kmeans", "K-means"), ("hac", "Hierarchical")):
            menu.add(name, partial(self._ask, method=method), checked=here.method == method)
        menu.addSeparator()
        menu.add("By nouns only", partial(self._ask, nouns=not here.nouns), checked=here.nouns)
        menu.addSeparator()
        menu.add("Find a file’s group…", lambda: pick_file(self, "File to place", self.match_wanted.emit))
        menu.add("Start over", partial(self._ask, fresh=True))
        menu.show_below(self._more)
