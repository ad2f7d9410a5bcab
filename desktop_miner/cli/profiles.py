"""`profile` and its commands."""

from typing import Annotated

import typer

from desktop_miner.cli.options import Json, Limit, Under, open_library
from desktop_miner.cli.output import print_json, show, show_table
from desktop_miner.cli.search import show_results
from desktop_miner.errors import QueryError
from desktop_miner.values.profiles import Interest, Method

Name = Annotated[str, typer.Argument(metavar="NAME")]
_SIDES = ("--like", "--unlike")


def learn(
    name: Name,
    examples: Annotated[list[str], typer.Argument(metavar="--like PATH... [--unlike PATH...]")],
    add: Annotated[bool, typer.Option("--add", help="Keep the examples that the profile has.")] = False,
    as_json: Json = False,
) -> None:
    """Learn a profile from files that you like, and some that you do not. A folder stands for its files."""
    paths: dict[str, list[str]] = {side: [] for side in _SIDES}
    side = None
    for word in examples:
        option, _, value = word.partition("=")
        if option in _SIDES:
            side = option
            paths[side] += filter(None, [value])
        elif side is None or word.startswith("--") or name in _SIDES:
            raise QueryError(f"Cannot place '{word}'. Write: profile learn NAME --like PATH... [--unlike PATH...]")
        else:
            paths[side].append(word)
    with open_library() as library:
        _show(library.profiles.learn(name, *paths.values(), add=add), as_json)


def patterns(name: Name, as_json: Json = False) -> None:
    """Show a profile's patterns and terms."""
    with open_library() as library:
        _show(library.profiles.interest(name), as_json)


def rank(
    name: Name,
    limit: Limit = 20,
    method: Annotated[Method, typer.Option(help="How to score the documents.")] = "best",
    new: Annotated[bool, typer.Option("--new", help="Only the matches that are flagged as new.")] = False,
    under: Under = None,
    as_json: Json = False,
) -> None:
    """Rank the library by a profile."""
    with open_library() as library:
        results = library.profiles.rank(name, limit=limit, method=method, under=under, new=new)
    if as_json:
        print_json(results)
    elif new and not results.total:
        show("No new matches.")
    else:
        show_results(results)


def listing(as_json: Json = False) -> None:
    """List the profiles, and how many new matches each has."""
    with open_library() as library:
        profiles = library.profiles.all()
    if as_json:
        print_json(profiles)
    elif profiles:
        rows = [(each.name, len(each.like), len(each.unlike), len(each.missing), each.new) for each in profiles]
        show_table(["Name", "Liked", "Not liked", "Gone", "New matches"], rows)
    else:
        show("No profiles. Make one with: desktop-miner profile learn NAME --like PATH...")


def seen(name: Name, as_json: Json = False) -> None:
    """Take the flags off a profile's new matches."""
    with open_library() as library:
        library.profiles.mark_seen(name)
    print_json({"seen": name}) if as_json else show(f"'{name}' has no new matches now.")


def delete(name: Name, as_json: Json = False) -> None:
    """Delete a profile. Its files stay."""
    with open_library() as library:
        library.profiles.delete(name)
    print_json({"deleted": name}) if as_json else show(f"Deleted '{name}'.")


def _show(interest: Interest, as_json: bool) -> None:
    if as_json:
        print_json(interest)
        return
    if interest.patterns:
        rows = [(" … ".join(each.words), each.documents, each.support) for each in interest.patterns]
        show_table(["Pattern", "Files", "Paragraphs"], rows)
    else:
        show("No words recur in the liked files, so there are no patterns.")
    show("", "Terms: " + ", ".join(term.word for term in interest.terms))


GROUP = typer.Typer(
    name="profile", help="Keep interests, rank the library by them, and see new matches.", rich_markup_mode=None
)
# An option cannot take a varying number of values, so `learn` gets them as they come.
GROUP.command(context_settings={"ignore_unknown_options": True})(learn)
GROUP.command()(rank)
GROUP.command("list")(listing)
GROUP.command("show")(patterns)
GROUP.command()(seen)
GROUP.command()(delete)
COMMANDS = (GROUP,)
