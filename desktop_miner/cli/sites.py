"""`crawl`."""

from pathlib import Path
from typing import Annotated

import typer

from desktop_miner.cli.options import Json, open_library
from desktop_miner.cli.output import print_json, progress_bar, say, show
from desktop_miner.values.sites import Crawl, CrawlLimits

_REASONS_SHOWN = 20


def crawl(
    url: Annotated[str, typer.Argument(metavar="URL")],
    into: Annotated[Path, typer.Option(metavar="FOLDER", help="Made and indexed if need be.", readable=False)],
    depth: Annotated[int, typer.Option(min=0, help="How many links away from URL.")] = CrawlLimits.depth,
    limit: Annotated[int, typer.Option(min=1, help="The most addresses to ask for.")] = CrawlLimits.addresses,
    file_mb: Annotated[float, typer.Option(min=0.001, help="The largest file.")] = CrawlLimits.file_mb,
    total_mb: Annotated[float, typer.Option(min=0.001, help="The most to download.")] = CrawlLimits.total_mb,
    delay: Annotated[float, typer.Option(min=0, help="Seconds between requests.")] = CrawlLimits.delay,
    as_json: Json = False,
) -> None:
    """Save a site's pages and documents into a folder, and index them. A second run fetches only what changed."""
    try:
        with open_library() as library, progress_bar() as report:
            result = library.sites.crawl(url, into, CrawlLimits(depth, limit, file_mb, total_mb, delay), report)
    except KeyboardInterrupt:
        say("Stopped. What was saved is kept; run the same command to go on.")
        raise typer.Exit(1) from None
    if as_json:
        counts = {"saved": len(result.saved), "unchanged": len(result.unchanged), "skipped": len(result.skipped)}
        print_json({**vars(result), **counts, "files": result.saved, "reasons": result.skipped})
    else:
        _show(result)


def _show(result: Crawl) -> None:
    for one in result.skipped[:_REASONS_SHOWN]:
        show(f"Skipped {one.url}  {one.reason}")
    if len(result.skipped) > _REASONS_SHOWN:
        show(f"… and {len(result.skipped) - _REASONS_SHOWN:,} more, which --json lists.")
    show(f"{result.summary} The folder is {result.folder}")


COMMANDS = (crawl,)
