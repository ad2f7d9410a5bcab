"""`clusters`"""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from desktop_miner.cli.actions import show_plan
from desktop_miner.cli.options import Json, Under, open_library
from desktop_miner.cli.output import print_json, progress_bar, say, show, show_table, with_member
from desktop_miner.errors import QueryError
from desktop_miner.model import Place
from desktop_miner.values import phrases
from desktop_miner.values.clusters import (
    MOST_CLUSTERS,
    Cluster,
    Clustering,
    Dendrogram,
    Method,
    Terms,
    most_typical_first,
)

_TYPICAL = 3


def clusters(
    k: Annotated[
        int | None, typer.Option("--k", min=1, max=MOST_CLUSTERS, help="How many. Default: chosen for you.")
    ] = None,
    method: Annotated[Method, typer.Option(help="How to group.")] = "kmeans",
    query: Annotated[str | None, typer.Option(help="Group the results of this search.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="With --query: only this many of the best results.")] = None,
    gather: Annotated[
        list[str] | None,
        typer.Option(metavar="N,N", help="Group these clusters again, by their numbers. Repeat it to go deeper."),
    ] = None,
    match: Annotated[
        Path | None, typer.Option(metavar="PATH", readable=False, help="Show the cluster that this file belongs to.")
    ] = None,
    folders: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", readable=False, help="Plan a subfolder for each cluster of its loose files."),
    ] = None,
    apply: Annotated[bool, typer.Option("--apply", help="With --folders: move the files.")] = False,
    members: Annotated[
        bool, typer.Option("--members", help="Include messages, attachments and archive entries.")
    ] = False,
    terms: Annotated[Terms, typer.Option(help="The words to go by.")] = "all",
    fresh: Annotated[bool, typer.Option("--fresh", help="Start over; else new files join the last clusters.")] = False,
    under: Under = None,
    as_json: Json = False,
) -> None:
    """Sort files into labelled groups by what they are about."""
    if apply and not folders:
        raise QueryError("--apply needs --folders FOLDER.")
    if folders and (match or under):
        raise QueryError("--folders goes with neither --match nor --under.")
    if k and method == "relational":
        say("The relational method finds its own number of clusters, so --k is not used.")
    with open_library() as library, progress_bar() as progress:
        find = partial(library.clusters.find, k, method=method, terms=terms, progress=progress)
        found = find(
            under=folders or under, subfolders=not folders, query=query, limit=limit, members=members, fresh=fresh
        )
        for numbers in gather or ():
            found = find(paths=most_typical_first(_picked(found.clusters, numbers)))
        matched = library.clusters.match(match, found) if match else None
        plan = library.filing.plan(library.clusters.folders(folders, found.clusters)) if folders else None
        if plan and apply:
            plan = library.filing.apply(plan, progress)
    if found.message:
        say(found.message)
    if plan:
        show_plan(plan, as_json)
    elif as_json:
        print_json(_cluster_json(matched) if matched else _json(found))
    elif matched:
        _show_clusters([(found.clusters.index(matched) + 1, matched)])
    else:
        _show(found)


def _picked(found: Sequence[Cluster], numbers: str) -> list[Cluster]:
    known, wanted = {str(number): each for number, each in enumerate(found, 1)}, numbers.replace(",", " ").split()
    if not wanted or not set(wanted) <= set(known):
        raise QueryError(f"--gather takes numbers such as 1,3, and there are {phrases.count(len(found), 'cluster')}.")
    return [known[number] for number in wanted]


def _paths(places: Sequence[Place]) -> list[str]:
    return list(dict.fromkeys(place.path for place in places))


def _cluster_json(cluster: Cluster) -> dict[str, object]:
    members = [place for place in cluster.places if place.member]
    return {
        "label": cluster.label,
        "subjects": cluster.subjects,
        "terms": cluster.terms,
        "paths": cluster.paths,
        "members": members,
    }


def _json(found: Clustering) -> dict[str, object]:
    tree = found.dendrogram
    return {
        "took_ms": found.took_ms,
        "clusters": list(map(_cluster_json, found.clusters)),
        "outliers": _paths(found.outliers),
        "no_text": _paths(found.no_text),
        "sensitive": found.sensitive,
        "members_left_out": found.members_left_out,
        "message": found.message,
        "links": found.links,
        "dendrogram": tree and {"leaves": list(map(_cluster_json, tree.leaves)), "merges": tree.merges},
    }


def _show(found: Clustering) -> None:
    if found.clusters:
        _show_clusters(list(enumerate(found.clusters, 1)))
    if found.dendrogram:
        show("", *_branch(found.dendrogram, 2 * len(found.dendrogram.merges)))
    if found.links:
        show("")
        rows = [(f"{a.first + 1} and {a.second + 1}", f"{a.strength:.2f}", ", ".join(a.terms)) for a in found.links]
        show_table(["Linked", "Cosine", "By"], rows)
    if found.outliers:
        show(f"Outliers: {len(found.outliers):,}, such as {_names(found.outliers)}")
    notes = (
        (len(found.no_text), "Without text: {}"),
        (found.sensitive, "Sensitive, so kept out of the labels: {}"),
        (found.members_left_out, "Messages and entries inside other files, left out: {}. --members takes them in."),
    )
    for count, note in notes:
        if count:
            show(note.format(f"{count:,}"))


def _show_clusters(numbered: Sequence[tuple[int, Cluster]]) -> None:
    rows = [(number, len(each.places), each.label, _names(each.places)) for number, each in numbered]
    show_table(["#", "Files", "Label", "Most typical"], rows)


def _names(places: Sequence[Place]) -> str:
    return ", ".join(with_member(os.path.basename(place.path), place.member) for place in places[:_TYPICAL])


def _branch(tree: Dendrogram, node: int) -> list[str]:
    if node < len(tree.leaves):
        return [f"- {tree.leaves[node].label} ({len(tree.leaves[node].places):,})"]
    merge = tree.merges[node - len(tree.leaves)]
    (first, *upper), (second, *lower) = _branch(tree, merge.left), _branch(tree, merge.right)
    return [
        f"+ {merge.distance:.2f}",
        f"|-{first}",
        *(f"| {line}" for line in upper),
        f"`-{second}",
        *(f"  {line}" for line in lower),
    ]


COMMANDS: tuple[Callable[..., None], ...] = (clusters,)
