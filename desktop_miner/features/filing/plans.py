"""From advice or from the user's choices to a plan, with new names and the rules' tags."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from desktop_miner.engine.workspace import Workspace
from desktop_miner.features.actions.api import fingerprint, plan_moves, why_left
from desktop_miner.features.filing import rules
from desktop_miner.features.filing.naming import new_names
from desktop_miner.features.filing.spare_files import unpacked_in
from desktop_miner.values.filing import Advice, Left, Move, Plan


def plan_of(
    space: Workspace,
    advice: Sequence[Advice],
    everything: bool = False,
    trash: Mapping[str, str] | None = None,
    proposed: Mapping[str, str] | None = None,
    renaming: Collection[str] = (),
) -> Plan:
    """A plan for the sure files, or for `everything` but the strays.

    `proposed` gives new folders to files that fit nowhere. Files from the `renaming` folders lose their generic names.
    """
    trash, proposed = trash or {}, proposed or {}
    going = [one for one in advice if one.suggestions and not (one.copy_of or one.stray) and (one.sure or everything)]
    best = {one.path: one.suggestions[0] for one in going if one.path not in proposed}
    folders = {path: one.folder for path, one in best.items()} | dict(proposed)
    folders = {path: folder for path, folder in folders.items() if path not in trash}
    confidences = {path: one.confidence for path, one in best.items()}
    names = new_names(space, folders, {path for path in folders if os.path.dirname(path) not in renaming})
    plan = plan_for(space, folders, trash, names, confidences)
    staying = (Left(one.path, one.reason or "") for one in advice if one.path not in folders and one.path not in trash)
    return Plan(plan.moves, [*plan.left, *staying])


def plan_for(
    space: Workspace,
    folders: Mapping[str, str],
    trash: Mapping[str, str],
    names: Mapping[str, str],
    confidences: Mapping[str, float] | None = None,
) -> Plan:
    """`trash` pairs a copy with the file that stays, or an archive with the folder in which it is unpacked.

    What goes to the trash comes first where its counterpart may move, because the two are compared once more.
    """
    archives = {path: kept for path, kept in trash.items() if os.path.isdir(kept) and not os.path.isdir(path)}
    first = plan_moves(
        space, {}, {path: kept for path, kept in trash.items() if kept in folders and path not in archives}
    )
    for archive, folder in archives.items():
        try:
            first.moves.append(Move(archive, folder, fingerprint(archive), trash=True, identical=False))
        except OSError as error:
            first.left.append(Left(archive, why_left(error)))
    others = {path: kept for path, kept in trash.items() if kept not in folders and path not in archives}
    plan, tags = plan_moves(space, folders, others, confidences, names), rules.tags_for(space, folders)
    moves = [replace(move, tags=tags[move.source]) if move.source in tags else move for move in plan.moves]
    return Plan(first.moves + moves, first.left + plan.left)


def without_changed_archives(plan: Plan) -> Plan:
    """An archive goes to the trash only if the unpacked files have its very bytes."""
    archives = (one for one in plan.moves if one.kind == "trash" and one.target != one.source)
    changed = [one for one in archives if os.path.isdir(one.target) and not unpacked_in(one.source, by_content=True)]
    left = [Left(one.source, "The unpacked files differ from those inside it.") for one in changed]
    return replace(plan, moves=[move for move in plan.moves if move not in changed], left=plan.left + left)
