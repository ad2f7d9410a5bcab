"""The list of commands."""

from collections.abc import Callable

import typer

from desktop_miner.cli import (
    clusters,
    crawl,
    desktop,
    doctor,
    documents,
    filing,
    folders,
    history,
    index,
    reports,
    search,
    status,
    topics,
    watch,
    window,
)


def build_app() -> typer.Typer:
    app = typer.Typer(
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(window.window)
    commands: tuple[Callable[..., None], ...] = (
        *(index.index, search.search, search.similar, status.status, index.retry),
        *(folders.forget, folders.exclude, folders.folder, history.searches),
        *(*filing.COMMANDS, *clusters.COMMANDS, *reports.COMMANDS),
        *(*documents.COMMANDS, *topics.COMMANDS, *crawl.COMMANDS),
        *(watch.watch, watch.pause, watch.resume, window.toggle, doctor.doctor, desktop.install_desktop),
    )
    for command in commands:
        app.command()(command)
    return app
