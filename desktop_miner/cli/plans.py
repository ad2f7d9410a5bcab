"""Printing a plan, or what came of one."""

import os

from desktop_miner.cli.output import counted, print_json, show, show_table
from desktop_miner.values.filing import Move, Plan


def move_json(move: Move) -> dict[str, object]:
    return {
        "from": move.source,
        "to": None if move.trash else move.target,
        "confidence": move.confidence,
        "warning": move.warning,
        "copy_of": move.target if move.trash else None,
    }


def show_plan(plan: Plan, as_json: bool) -> None:
    if as_json:
        print_json({"batch": plan.batch, "moves": list(map(move_json, plan.moves)), "left": plan.left})
        return
    if plan.moves:
        show_table(["File", "Confidence", "Goes to"], map(_row, plan.moves))
    show_left(plan)
    if plan.batch:
        show(f"Moved {counted(len(plan.moves), 'file')}. To take that back: desktop-miner undo {plan.batch}")
    elif plan.moves:
        show(f"Nothing has moved. Add --apply to move {counted(len(plan.moves), 'file')}.")
    else:
        show("Nothing to move.")


def show_left(plan: Plan) -> None:
    if plan.left:
        show_table(["Stays", "Because"], [(os.path.basename(one.path), one.reason) for one in plan.left])


def _row(move: Move) -> tuple[str, str, str]:
    where = f"the trash (a copy of {move.target})" if move.trash else move.target
    confidence = "" if move.confidence is None else f"{move.confidence:.0%}"
    return os.path.basename(move.source), confidence, f"{where}  ({move.warning})" if move.warning else where
