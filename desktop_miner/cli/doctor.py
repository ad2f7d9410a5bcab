"""`doctor`."""

import typer

from desktop_miner.cli.options import Json, open_library
from desktop_miner.cli.output import print_json, show_table


def doctor(as_json: Json = False) -> None:
    """Check the stores against each other and against the disk. Exit status 1 if anything is amiss."""
    with open_library() as library:
        findings = library.doctor()
    healthy = all(finding.ok for finding in findings)
    if as_json:
        print_json({"ok": healthy, "findings": findings})
    else:
        show_table(["", "Check", ""], [("ok" if one.ok else "PROBLEM", one.check, one.detail) for one in findings])
    raise typer.Exit(0 if healthy else 1)


COMMANDS = (doctor,)
