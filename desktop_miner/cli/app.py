"""The list of commands."""

from importlib import import_module

import typer

from desktop_miner.cli.desktop import window
from desktop_miner.cli.help import GroupedCommands

# Each has COMMANDS: functions, or named groups of them. Every command also has an entry in help.py.
_MODULES = (
    *("search", "indexing", "folders", "filing", "actions", "tags", "clusters", "reports"),
    *("documents", "facts", "topics", "profiles", "sites", "passwords", "background", "desktop"),
)


def build_app(wanted: str | None = None) -> typer.Typer:
    """With every command, or as many as it takes to reach the `wanted` one: building them all slows each start."""
    app = typer.Typer(
        cls=GroupedCommands,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(window)
    for module in _MODULES:
        for command in import_module(f"{__package__}.{module}").COMMANDS:
            if isinstance(command, typer.Typer):
                app.add_typer(command)
                continue
            app.command()(command)
            if command.__name__ == wanted:
                return app
    return app
