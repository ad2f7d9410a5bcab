"""The commands that suggest folders, file an inbox, and change the filing settings."""

from pathlib import Path
from typing import Annotated

import typer

from desktop_miner.cli.actions import show_plan
from desktop_miner.cli.options import Json, Under, open_library
from desktop_miner.cli.output import print_json, progress_bar, say, show, show_table
from desktop_miner.values.filing import (
    MARKS,
    PLACEHOLDERS,
    Advice,
    FolderMark,
    Method,
    RuleTrial,
    TermSelection,
    Weights,
)

_FACTS = ", ".join(f"{{{key}}}" for key in PLACEHOLDERS)
MethodOption = Annotated[Method, typer.Option(help="How to choose folders.")]


def suggest(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", readable=False)],
    method: MethodOption = "auto",
    under: Under = None,
    as_json: Json = False,
) -> None:
    """Say where these files belong. A folder stands for its own files."""
    with open_library() as library, progress_bar() as report:
        advice = library.filing.suggest(*paths, method=method, under=under, progress=report)
    if as_json:
        print_json(advice)
    else:
        show(*[line for one in advice for line in _lines(one)] or ["There are no files to file."])


def _lines(advice: Advice) -> list[str]:
    lines = [f"{advice.path}: {'Sure.' if advice.sure else advice.reason}"]
    if advice.name:
        lines.append(f"  New name: {advice.name}")
    for one in advice.plausible:
        like = "like " + ", ".join(Path(path).name for path in one.because) if one.because else "by its subject"
        why = f"rule: {one.rule}" if one.rule else like
        lines.append(f"  {one.confidence:4.0%}  {one.folder}{' (new)' * one.new}  ({why})")
    return lines


def organize(
    folder: Annotated[Path, typer.Argument(readable=False)],
    apply: Annotated[bool, typer.Option("--apply", help="Move the files. Without this, only show the plan.")] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="Every file with a suggestion, not only sure ones.")
    ] = False,
    trash: Annotated[
        bool, typer.Option("--trash-copies", help="Trash copies of filed files, and second copies.")
    ] = False,
    unpacked: Annotated[bool, typer.Option("--trash-unpacked", help="Trash archives that lie unpacked there.")] = False,
    new: Annotated[
        bool, typer.Option("--new-folders", help="File what fits nowhere by its subject, or else its kind.")
    ] = False,
    rename: Annotated[bool, typer.Option("--rename", help="Also replace names that mean nothing.")] = False,
    method: MethodOption = "auto",
    under: Under = None,
    as_json: Json = False,
) -> None:
    """File a folder's own files into the folders you already have."""
    with open_library() as library, progress_bar() as report:
        plan = library.filing.organize(
            folder,
            everything=everything,
            trash_copies=trash,
            trash_unpacked=unpacked,
            new_folders=new,
            rename=rename,
            method=method,
            under=under,
            progress=report,
        )
        try:
            done = library.filing.apply(plan, report) if apply else plan
        except KeyboardInterrupt:
            say("Stopped. 'desktop-miner history' shows what has moved, and 'desktop-miner undo' puts it back.")
            raise typer.Exit(1) from None
    show_plan(done, as_json)
    if len(done.moves) < len(plan.moves):
        say(f"{len(plan.moves) - len(done.moves):,} of the planned moves could not be made.")
        raise typer.Exit(1)


def evaluate(
    method: MethodOption = "auto",
    folds: Annotated[int, typer.Option(min=2, help="Each file is tested once, in one of this many rounds.")] = 5,
    weighting: Annotated[Weights, typer.Option(help="How terms are weighted.")] = "tf-idf",
    selection: Annotated[TermSelection, typer.Option(help="How the terms to keep are chosen.")] = "df",
    terms: Annotated[int | None, typer.Option(min=1, help="How many to keep: 100,000 by df, else 5,000.")] = None,
    under: Under = None,
    as_json: Json = False,
) -> None:
    """Measure the suggestions on your own folders, by cross-validation."""
    with open_library() as library, progress_bar() as report:
        result = library.filing.evaluate(
            method, folds, weighting=weighting, selection=selection, terms=terms, under=under, progress=report
        )
    if as_json:
        print_json(result)
        return
    show_table(
        ["Folder", "Files", "Precision", "Recall", "F1"],
        [(one.folder, one.files, *(f"{x:.2f}" for x in (one.precision, one.recall, one.f1))) for one in result.folders],
    )
    if result.confused:
        show("")
        show_table(
            ["Files", "Of", "Were taken for"], [(one.files, one.folder, one.taken_for) for one in result.confused]
        )
    means = f"precision {result.macro_precision:.2f}, recall {result.macro_recall:.2f}, F1 {result.macro_f1:.2f}"
    show("", result.summary, f"The mean over folders: {means}.")


def inbox(
    folder: Annotated[Path | None, typer.Argument(readable=False)] = None,
    auto: Annotated[bool | None, typer.Option(help="Let the watcher file its sure files.")] = None,
    rename: Annotated[bool | None, typer.Option(help="Let auto-filing replace names that mean nothing.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Make it an ordinary folder again.")] = False,
    as_json: Json = False,
) -> None:
    """List the inboxes, or make a folder one."""
    if folder is None and (remove or auto is not None or rename is not None):
        raise typer.BadParameter("Name the folder.")
    with open_library() as library:
        if folder and remove:
            library.filing.remove_inbox(folder)
        elif folder:
            library.filing.set_inbox(folder, auto, rename)
        inboxes = library.filing.choices().inboxes
        if auto and not library.background.activity().watching:
            say("Auto-filing works while the window or 'desktop-miner watch' runs.")
    if as_json:
        print_json(inboxes)
    elif inboxes:
        switches = ((one.path, *("on" if on else "off" for on in (one.auto, one.rename))) for one in inboxes)
        show_table(["Inbox", "Auto-filing", "Renaming"], switches)
    else:
        show("There is no inbox yet. Name one: desktop-miner inbox FOLDER")


def rules(
    add: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="QUERY FOLDER", help=f"Add a rule. FOLDER may hold {_FACTS}; with - it chooses none."),
    ] = None,
    tag: Annotated[list[str] | None, typer.Option("--tag", metavar="TAG", help="With --add: tag its files.")] = None,
    name: Annotated[
        str, typer.Option(metavar="PATTERN", help="With --add: rename its files, as '{date} {from}'.")
    ] = "",
    trying: Annotated[bool, typer.Option("--try", help="With --add: show what it matches, and save nothing.")] = False,
    delete: Annotated[int | None, typer.Option(metavar="NUMBER", help="Delete a rule.")] = None,
    as_json: Json = False,
) -> None:
    """List the filing rules, which are tried in order before any suggestion."""
    if not add and (tag or name or trying):
        raise typer.BadParameter("Give the rule with --add QUERY FOLDER.")
    query, folder = (add[0], None if add[1] == "-" else add[1]) if add else ("", None)
    with open_library() as library:
        if trying:
            _show_trial(library.filing.try_rule(query, folder, name=name), as_json)
            return
        if delete is not None:
            library.filing.remove_rule(delete)
        if add:
            library.filing.add_rule(query, folder, tags=tag or (), name=name)
        listed = library.filing.choices().rules
    if as_json:
        print_json(listed)
    elif listed:
        rows = ((number, one.query, one.to, one.name, ", ".join(one.tags)) for number, one in enumerate(listed, 1))
        show_table(["Rule", "Query", "Folder", "New name", "Tags"], rows)
    else:
        show("There are no rules. Suggestions need none.")


def _show_trial(trial: RuleTrial, as_json: bool) -> None:
    if as_json:
        print_json(trial)
        return
    if trial.matches:
        rows = ((one.path, one.folder or "", one.name or "", one.note or "") for one in trial.matches)
        show_table(["File", "Folder", "New name", "Note"], rows)
    show(trial.summary)


def _folders(help: str) -> object:
    return typer.Option(metavar="FOLDER", help=help, readable=False)


def destinations(
    bar: Annotated[list[Path] | None, _folders("Never suggest this folder, or any below it.")] = None,
    only: Annotated[list[Path] | None, _folders("Suggest nothing outside the folders given this way.")] = None,
    allow: Annotated[
        list[Path] | None, _folders("Let auto-filing enter it, though synced or on another volume.")
    ] = None,
    backup: Annotated[list[Path] | None, _folders("It holds copies, so nothing in it counts as filed.")] = None,
    clear: Annotated[list[Path] | None, _folders("Take any of these marks off it.")] = None,
    as_json: Json = False,
) -> None:
    """List the folders that files may be filed into, or limit them."""
    asked: dict[FolderMark, list[Path] | None] = {"barred": bar, "only": only, "allowed": allow, "backup": backup}
    with open_library() as library:
        for folder in clear or ():
            library.filing.unmark(folder)
        for mark, folders in asked.items():
            for folder in folders or ():
                library.filing.mark(folder, mark)
        marks, open_folders = library.filing.marks(), library.filing.destinations()
    if as_json:
        print_json({"folders": open_folders} | {mark: [path for path, m in marks if m == mark] for mark in MARKS})
        return
    if not (clear or any(asked.values())):
        show(*open_folders or ["There is no folder to file into yet."])
    if marks:
        show_table(["Marked", "As"], [(path, MARKS[mark]) for path, mark in marks])


COMMANDS = (suggest, organize, evaluate, inbox, rules, destinations)
