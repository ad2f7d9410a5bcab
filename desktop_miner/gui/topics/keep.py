"""Keeps liked and unliked documents as an interest profile."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from desktop_miner.gui.context import Context
from desktop_miner.gui.long_work import LongWork
from desktop_miner.gui.topics import jobs
from desktop_miner.gui.widgets.dialogs import ask_text
from desktop_miner.model import Place


def keep_as_profile(
    parent: QWidget, context: Context, proposal: str, like: Sequence[Place], unlike: Sequence[Place]
) -> None:
    """Asks for a name. A profile that has it already gains these examples, and loses none."""

    def keep(name: str) -> None:
        LongWork(context.workers, lambda _: None, gentle=True).start(
            partial(jobs.learn, name, like, unlike, True),
            lambda _: context.notify(f"Kept as “{name}”. Its new matches will be under Topics › Interests."),
            context.notify,
        )

    ask_text(parent, "Name this interest", proposal or "My interest", "Keep", keep)
