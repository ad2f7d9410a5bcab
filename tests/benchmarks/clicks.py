"""Times what a person does in a newly opened window, from the last click until its result is painted."""

import time
from unittest.mock import patch

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QAbstractButton

from desktop_miner.gui.calls import Worker
from desktop_miner.gui.long_work import feature_job
from tests.benchmarks.window import Driver

_LONGEST_DEBOUNCE = 250
"""Milliseconds. A timer up to this long delays a result; a longer one polls, or takes a notice away."""


class Clicks(Driver):
    """Has no watcher, whose chores would be timed too. The public methods below `time` are the steps."""

    def __init__(self, home):
        super().__init__(home)
        self.context, self.window, self._jobs = self.session.context, self.session.window, []

    def time(self, steps):
        """A step is a method's name and its arguments. The last one is timed."""
        call, seconds = Worker.call, []

        def counted(worker, *arguments):
            self._jobs.append(worker)
            call(worker, *arguments)
            call(worker, lambda _: None, lambda _: self._jobs.remove(worker))

        def play():
            self._until_quiet(self.context.monitor.refresh)
            seconds.extend(self._until_quiet(getattr(self, name), *arguments) for name, *arguments in steps)

        with patch.object(Worker, "call", counted), patch.object(self.context.monitor, "start_watcher"):
            self.run(play)
        self.window.deleteLater()
        self.app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return seconds[len(steps) - 1]

    def _until_quiet(self, action, *arguments):
        """Waits for all the calls that the action leads to. An action may give its own, shorter time."""
        start = time.perf_counter()
        own_time = action(*arguments)
        self.rest(1)
        while self._jobs or any(map(_is_debouncing, self.window.findChildren(QTimer))):
            self.rest(2)
        self.app.processEvents()
        return own_time or time.perf_counter() - start

    def search(self, query):
        return self.until_painted(lambda: self.box.set_query(query))

    def browse(self, query):
        """A search, with its thumbnails and preview."""
        self.box.set_query(query)

    def quick_search(self, query):
        self.session.quick_search.toggle()
        self.session.quick_search.box.set_query(query)

    def preview(self, tab):
        self.page.preview.open_tab(tab)

    def go_to(self, title, tab=""):
        self.window.go_to(title, tab)

    def tab(self, name):
        self.page.tabs.choose(name)

    def start_over(self):
        self.page.bar.changed.emit({"fresh": True})

    def click(self, name):
        next(one for one in self.page.findChildren(QAbstractButton) if one.accessibleName() == name).click()

    def type_rule(self, query):
        self.page.tab.new_rule.query.setText(query)

    def act(self, feature, method, arguments, options):
        """As after the dialog that asks where to, or for which tags."""
        self.context.actions.run("Working", feature_job(feature, method, *arguments, **options), lambda _: None)


def time_clicks(home, steps):
    return Clicks(home).time(steps)


def _is_debouncing(timer):
    return timer.isActive() and timer.isSingleShot() and timer.interval() <= _LONGEST_DEBOUNCE
