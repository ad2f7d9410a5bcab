"""The Clusters page: groups to drill into, their files, and the preview."""

import os
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSplitter

from desktop_miner.gui import wording
from desktop_miner.gui.clusters.bar import ScopeBar, scope_title
from desktop_miner.gui.clusters.contents import ClusterFiles
from desktop_miner.gui.clusters.level import ClusterRequest, Level, match
from desktop_miner.gui.clusters.tiles import short_label
from desktop_miner.gui.clusters.views import DENDROGRAM, ClusterViews
from desktop_miner.gui.context import Context
from desktop_miner.gui.filing.plan_dialog import review_plan
from desktop_miner.gui.long_work import LongWork
from desktop_miner.gui.page import Page
from desktop_miner.gui.preview.pane import PreviewPane
from desktop_miner.gui.preview.panes import Panes
from desktop_miner.gui.preview.section import Subject
from desktop_miner.gui.widgets.buttons import Handler
from desktop_miner.gui.widgets.dialogs import pick_folder
from desktop_miner.gui.widgets.layout import column, frame
from desktop_miner.model import Place
from desktop_miner.values.clusters import Cluster, Clustering, most_typical_first

_REST_MS = 3000
_SCOPE = {"folder", "subfolders", "members"}


class ClustersPage(Page):
    title = "Clusters"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.trail = [Level("", ClusterRequest())]
        self._shown = self.trail[0]
        self._picked: tuple[Level, int] | None = None
        self._stale = False
        self.bar, self.views, self.contents = ScopeBar(context), ClusterViews(context.theme), ClusterFiles(context)
        self.preview = PreviewPane(context)
        self.work = LongWork(context.workers, lambda now: self.views.meter.set(now.done, now.total))
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        left = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        for widget in (self.views, self.contents):
            left.addWidget(widget)
        left.setSizes([6800, 3200])
        panes = Panes(frame(column(left), "sheet"), self.preview, context.preferences, "cluster_panes", share=62)
        self.setLayout(column(self.bar, panes, spacing=0, grow=panes))
        self.setAcceptDrops(True)
        self._connect()
        self._arrive()

    def _connect(self) -> None:
        bar, views, contents = self.bar, self.views, self.contents
        bar.changed.connect(lambda changes: self._change(**changes))
        bar.folders_wanted.connect(self._turn_into_folders)
        bar.match_wanted.connect(self._match)
        for chart in views.charts:
            chart.activated.connect(lambda number: self._pick(self.level, number))
            chart.toggled.connect(lambda number: self._tick(self.level, number))
            chart.opened.connect(lambda number: self._enter(self.level.split(number)))
        for source in (bar, views.tree, *views.charts):
            source.back.connect(self._back)
        views.tree.picked.connect(self._pick)
        views.tree.ticked.connect(self._tick)
        views.tree.wanted.connect(lambda level: self._answer(level, views.tree.fill))
        views.map.picked.connect(lambda places: self._pick_aside(Cluster("On the map", [], places)))
        views.dendrogram.cut.connect(self._cut)
        views.aside_picked.connect(self._pick_aside)
        views.tabs.chosen.connect(self._on_tab)
        views.gather.clicked.connect(self._gather)
        views.cancel.clicked.connect(self._cancel)
        views.refresh.clicked.connect(self._start_again)
        views.members.clicked.connect(lambda: self._change(members=True))
        contents.split_wanted.connect(self._split)
        contents.tick_wanted.connect(lambda: self._tick(*self._picked) if self._picked else None)
        contents.files.current_changed.connect(self._show_preview)
        self._rest.timeout.connect(self._follow_index)

    @property
    def level(self) -> Level:
        """What the current tab shows."""
        return self.trail[-1].hierarchy if self.views.tabs.current == DENDROGRAM else self.trail[-1]

    def index_changed(self) -> None:
        self._stale = True
        self.preview.reload()
        if not self._rest.isActive():
            self._rest.start()

    def dropped(self, paths: list[str]) -> None:
        path = paths[0]
        self.context.workers.quick.call(
            lambda _: os.path.isdir(path), lambda folder: self._change(folder=path) if folder else self._match(path)
        )

    def _follow_index(self) -> None:
        """Cluster again automatically only if that does not disturb what the user is doing."""
        level = self.level
        idle = self.isVisible() and level is self.trail[0] and level.found is not None and not self.work.busy
        in_use = level.ticked or level.splits or not self._picked or self.contents.files.currentIndex().row() > 0
        if self._stale and idle and not (level.clusters and (in_use or self.context.monitor.indexing.working)):
            self._answer(level)
        self.views.refresh.setVisible(self._stale)

    def _start_again(self) -> None:
        del self.trail[1:]
        self._change()

    def _change(self, then: Handler | None = None, **changes: Any) -> None:
        if _SCOPE & changes.keys():
            del self.trail[1:]
        self.trail[-1] = Level(self.trail[-1].title, replace(self.trail[-1].request, **changes))
        self._arrive(then)

    def _on_tab(self, _name: str) -> None:
        if self.level is self._shown:
            self._show_views()
        else:
            self._arrive()

    def _enter(self, level: Level) -> None:
        self.trail.append(level)
        self._arrive()

    def _back(self) -> None:
        if len(self.trail) > 1:
            self.trail.pop()
            self._arrive()

    def _split(self) -> None:
        cluster = self.contents.cluster
        self._enter(
            self._picked[0].split(self._picked[1]) if self._picked else self.level.within(cluster.label, cluster.places)
        )

    def _gather(self) -> None:
        ticked = self.level.all_ticked()
        title = " + ".join(short_label(cluster, 0) for cluster in ticked)
        self._enter(self.level.within(title, most_typical_first(ticked)))

    def _cut(self, count: int) -> None:
        if found := self.level.found:
            self.level.request = replace(self.level.request, k=count)
            self.level.take(found.cut(count))
            self._show()

    def _arrive(self, then: Handler | None = None) -> None:
        self.work.cancel()
        self.views.show_busy(False)
        self._show()
        if self.level.found is None:
            self.views.say("clusters", "Grouping the files…", "They are compared by what they say. No file is changed.")
            self._answer(self.level, then)

    def _answer(self, level: Level, then: Handler | None = None) -> None:
        def take(found: Clustering) -> None:
            self.views.show_busy(False)
            level.request = replace(level.request, fresh=False)
            level.take(found)
            if level is self.level:
                self._show()
            if then:
                then()

        if level is self.trail[0]:
            self._stale = False
            self.views.refresh.hide()
        self.views.show_busy(True)
        self.work.start(level.job, take, partial(self._stop, "warning", "The files could not be grouped"))

    def _cancel(self) -> None:
        self.work.cancel()
        self._stop("clusters", "Grouping was cancelled", "")

    def _stop(self, icon: str, heading: str, reason: str) -> None:
        self.views.show_busy(False)
        self.views.tree.give_up()
        if not self.level.clusters:
            self.views.say(icon, heading, reason, ("Try again", self._change))
        elif reason:
            self.context.notify(reason)

    def _show(self) -> None:
        level = self._shown = self.level
        self.bar.show_trail(self.trail)
        if level.chosen is None:
            self._pick_aside(None)
        else:
            self._pick(level, level.chosen)
        self._show_views()
        self.views.choose(level.chosen)
        if level.found and not level.clusters:
            self._say_why_no_groups(level.found.message or "")

    def _say_why_no_groups(self, reason: str) -> None:
        root, heading = self.trail[0].request, "No groups"
        way_out: tuple[str, Handler] = ("Add a folder", partial(self.context.go_to, "Library"))
        if len(self.trail) > 1:
            way_out = ("Back", self._back)
        elif root.folder:
            way_out = ("Group all files", partial(self._change, folder=None, subfolders=True))
            if not root.subfolders:
                heading = "No loose files to group"
        self.views.say("clusters", heading, reason, way_out)

    def _show_views(self) -> None:
        self.views.show_level(self.level, len(self.level.all_ticked()))
        self._show_tick()

    def _show_tick(self) -> None:
        self.contents.tick.setVisible(self._picked is not None)
        self.contents.tick.set_label("Untick" if self._picked and self._picked[1] in self._picked[0].ticked else "Tick")

    def _pick(self, level: Level, number: int) -> None:
        self._picked, level.chosen = (level, number), number
        self.views.choose(number if level is self.level else None)
        self.contents.show_cluster(level.clusters[number])
        self._show_tick()

    def _pick_aside(self, files: Cluster | None, has_text: bool = True) -> None:
        self._picked = None
        self.views.choose(None)
        self.contents.show_cluster(files, has_text)
        self._show_tick()

    def _tick(self, level: Level, number: int) -> None:
        level.ticked ^= {number}
        self._show_views()

    def _show_preview(self) -> None:
        hit = self.contents.files.current
        self.preview.show_subject(Subject(hit) if hit else None)

    def _match(self, path: str) -> None:
        level = self.level

        def take(number: int) -> None:
            self.views.show_busy(False)
            self._pick(level, number)
            self.context.notify(f"{wording.file_name(path)} belongs with “{level.clusters[number].label}”.")

        if level.clusters:
            self.views.tree.give_up()
            self.views.show_busy(True)
            self.work.start(partial(match, path, Clustering(level.clusters)), take, partial(self._stop, "", ""))
        else:
            self.context.notify("There are no groups yet to place the file in.")

    def _turn_into_folders(self) -> None:
        """Plan folders for the clusters shown, which must be of the loose files of one folder."""
        root = self.trail[0].request
        if root.folder is None:
            pick_folder(self, "Folder whose loose files to sort", self._sort_folder)
        elif root.subfolders and not self._all_loose(root.folder) or self.level.found is None:
            self._sort_folder(root.folder)
        else:
            self._plan(root.folder)

    def _all_loose(self, folder: str) -> bool:
        places: list[Place] = self.trail[0].found.places if self.trail[0].found else []
        return all(os.path.dirname(place.path) == folder for place in places)

    def _sort_folder(self, folder: str) -> None:
        self._change(partial(self._plan, folder), folder=folder, subfolders=False, members=False)

    def _plan(self, folder: str) -> None:
        clusters, parts = self.level.clusters, self.views.tree.expanded_parts()

        def review(pairs: list[tuple[str, str]]) -> None:
            if pairs:
                review_plan(self, self.context, pairs, "Turn into folders", self._start_again)
            else:
                self.context.notify(f"{scope_title(self.trail[0].request)}: no group of them would make a folder.")

        self.context.workers.quick.call(lambda library: library.clusters.folders(folder, clusters, parts), review)
