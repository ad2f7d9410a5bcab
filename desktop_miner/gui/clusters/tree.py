"""Clusters as a tree. Expanding one splits it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from desktop_miner.gui.clusters.level import Level
from desktop_miner.gui.clusters.tiles import described
from desktop_miner.gui.plain import one_line, tooltip
from desktop_miner.values.clusters import Cluster

_POLICY = QTreeWidgetItem.ChildIndicatorPolicy
_LEAST_TO_SPLIT = 4


class Branch(QTreeWidgetItem):
    def __init__(self, level: Level, number: int) -> None:
        self.level, self.number, self.cluster = level, number, level.clusters[number]
        super().__init__([one_line(self.cluster.label), f"{len(self.cluster.places):,}"])
        self.setToolTip(0, tooltip(described(self.cluster)))
        self.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setCheckState(0, Qt.CheckState.Checked if number in level.ticked else Qt.CheckState.Unchecked)
        if len(self.cluster.places) >= _LEAST_TO_SPLIT:
            self.setChildIndicatorPolicy(_POLICY.ShowIndicator)


class ClusterTree(QTreeWidget):
    picked = Signal(object, int)
    """A level, and the number of one of its clusters."""
    ticked = Signal(object, int)
    wanted = Signal(object)
    """A level whose clusters are needed. Call `fill` once they are found."""
    back = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._shown: object = None
        self._branches: list[Branch] = []
        self.setAccessibleName("Tree of groups")
        self.setHeaderLabels(["Group", "Files"])
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(1, 70)
        self.currentItemChanged.connect(lambda item: self.picked.emit(item.level, item.number) if item else None)
        self.itemChanged.connect(self._on_changed)
        self.itemExpanded.connect(self.fill)

    def show_level(self, level: Level) -> None:
        if self._shown is not level.found:
            self._shown = level.found
            self.blockSignals(True)
            self.clear()
            self._branches = [Branch(level, number) for number in range(len(level.clusters))]
            self.addTopLevelItems(self._branches)
            self.blockSignals(False)
        for branch in self._branches:
            ticked = branch.number in branch.level.ticked
            branch.setCheckState(0, Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def choose(self, number: int | None) -> None:
        if number is not None and (item := self.topLevelItem(number)):
            self.blockSignals(True)
            self.setCurrentItem(item)
            self.blockSignals(False)

    def fill(self) -> None:
        """Add the children of expanded branches, and request the first that are missing."""
        for branch in [each for each in self._branches if each.isExpanded() and not each.childCount()]:
            split = branch.level.split(branch.number)
            if split.found is None:
                self.wanted.emit(split)
                return
            parts = [Branch(split, number) for number in range(len(split.clusters))] if split.clusters[1:] else []
            self._branches += parts
            branch.addChildren(parts)
            branch.setChildIndicatorPolicy(_POLICY.DontShowIndicatorWhenChildless)

    def give_up(self) -> None:
        """Close the branches that still wait for their children."""
        for branch in self._branches:
            if not branch.childCount():
                branch.setExpanded(False)

    def expanded_parts(self) -> dict[str, list[Cluster]]:
        """The children of each expanded top-level branch, by its label."""
        tops = (each for each in self._branches if each.parent() is None and each.isExpanded() and each.childCount())
        return {top.cluster.label: top.level.split(top.number).clusters for top in tops}

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Backspace:
            self.back.emit()
        else:
            super().keyPressEvent(event)

    def _on_changed(self, branch: Branch) -> None:
        if (branch.checkState(0) == Qt.CheckState.Checked) != (branch.number in branch.level.ticked):
            self.ticked.emit(branch.level, branch.number)
