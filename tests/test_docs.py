"""The manual's examples run, its links lead somewhere, and it names every command."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from desktop_miner.cli.app import build_app

PROJECT = Path(__file__).parents[1]
PAGES = [*sorted(PROJECT.glob("*.md")), *sorted((PROJECT / "docs").glob("*.md"))]
SUBJECTS = {
    "House": "The boiler service invoice is paid. The plumber checked the radiators and the roof in {}.",
    "Recipes": "Whisk the flour, butter and sugar. Bake the cake in the oven, as in {}.",
    "Travel": "The train ticket and the hotel booking are confirmed. The flight to Lisbon leaves in {}.",
}
MONTHS = ("January", "March", "April", "June", "August", "October")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"\]\(.*?\)", "", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_examples_run(page, tmp_path):
    for folder, text in SUBJECTS.items():
        (tmp_path / "Documents" / folder).mkdir(parents=True)
        for month in MONTHS:
            (tmp_path / "Documents" / folder / f"{month}.txt").write_text(text.format(month))
    environment = {**os.environ, "DESKTOP_MINER_HOME": str(tmp_path / "default home"), "QT_QPA_PLATFORM": "offscreen"}
    script = "\n".join(blocks(page, "python"))
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_command_examples_are_valid_usage(page):
    lines = [line for block in blocks(page, "sh") for line in block.replace("\\\n", " ").splitlines()]
    for words in (shlex.split(line, comments=True) for line in lines if line.startswith("desktop-miner ")):
        command, arguments = typer.main.get_command(build_app()), words[1:]
        while arguments and arguments[0] in getattr(command, "commands", ()):
            command = command.commands[arguments.pop(0)]
        assert not (arguments and hasattr(command, "commands")) or arguments[0].startswith("-"), words
        known = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
        # `profile learn` reads --like and --unlike from an argument, whose placeholder names them.
        known |= {"--help", *re.findall(r"--\w+", " ".join(option.metavar or "" for option in command.params))}
        assert {word for word in arguments if re.match(r"--\w", word)} <= known, words


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (path, anchor)


def test_the_readme_lists_every_page():
    listed = (PROJECT / "README.md").read_text(encoding="utf-8").partition("## Manual")[2]
    assert [page.name for page in (PROJECT / "docs").glob("*.md") if f"(docs/{page.name})" not in listed] == []


def test_every_command_is_listed():
    listed = (PROJECT / "docs/command-line.md").read_text(encoding="utf-8")
    assert [name for name in typer.main.get_command(build_app()).commands if f"`{name}" not in listed] == []


def test_the_tour_names_files_that_exist():
    tour = (PROJECT / "docs/architecture.md").read_text(encoding="utf-8")
    paths = set(re.findall(r"`([\w/]+(?:\.py|/))`", tour)) - {"desktop_miner/"}
    assert [path for path in paths if not any(PROJECT.glob(f"[dt]*/**/{path.removeprefix('desktop_miner/')}"))] == []
