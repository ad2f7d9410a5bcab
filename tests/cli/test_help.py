import re
import shlex

import pytest
import typer

from desktop_miner.cli.app import build_app
from desktop_miner.cli.help import ENTRIES
from desktop_miner.features.search.api import parse_rule

ROOT = typer.main.get_command(build_app())
COMMANDS = dict(ROOT.commands)
for group_name, group in ROOT.commands.items():
    COMMANDS |= {f"{group_name} {name}": command for name, command in getattr(group, "commands", {}).items()}


def help_of(words, width, capsys):
    with pytest.raises(SystemExit):
        build_app(*words[:1])([*words, "--help"], prog_name="desktop-miner", terminal_width=width)
    return capsys.readouterr().out


def test_every_command_has_a_summary_and_an_example():
    assert COMMANDS.keys() == ENTRIES.keys()


@pytest.mark.parametrize("width", [50, 78])
@pytest.mark.parametrize("group", ["", "profile", "password"])
def test_lists_of_commands_hold_whole_sentences(group, width, capsys):
    shown = " ".join(help_of(group.split(), width, capsys).split())
    for name in (COMMANDS[group] if group else ROOT).commands:
        summary = ENTRIES[f"{group} {name}".strip()][0]
        assert summary.endswith(".") and f"{name} {summary}" in shown


@pytest.mark.parametrize("name", COMMANDS)
def test_the_examples_in_the_help_are_valid_usage(name, capsys):
    examples = re.findall(r"^ +desktop-miner (.*)", help_of(name.split(), 50, capsys), re.MULTILINE)
    assert examples
    for example in examples:
        command, words = ROOT, shlex.split(example)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        values = command.make_context(name, words).params
        if query := values.get("query"):
            assert parse_rule(query)
