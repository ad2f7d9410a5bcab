import json

from tests.features.filing.household import household, statement, statements


def test_a_rule_is_tried_then_saved_and_files_are_renamed(shelf):
    def answer(*arguments):
        code, output, messages = shelf.run(*arguments, "--json")
        assert code == 0, messages
        return json.loads(output)

    shelf.fill(household() | statements() | {"Inbox/scan0007.txt": statement(11)})
    rule = ("rules", "--add", "type:statement", "-", "--tag", "bank")
    assert (answer(*rule, "--try")["in_inboxes"], answer("rules")) == (1, [])
    assert answer(*rule) == [{"query": "type:statement", "to": "", "tags": ["bank"], "name": ""}]
    [move] = answer("organize", shelf.root / "Inbox", "--all", "--rename", "--apply")["moves"]
    assert (shelf.name(move["to"]), move["tags"]) == ("Statements/Statement_2024-11.txt", ["bank"])


def test_a_plan_lists_each_file_on_one_line_under_its_folder(shelf):
    shelf.fill(household() | statements() | {"Inbox/scan0007.txt": statement(11)})
    folder, line = shelf.run("organize", shelf.root / "Inbox", "--all", "--rename")[1].splitlines()[:2]
    assert folder == f"To {shelf.root / 'Statements'}:"
    assert line.endswith("%  scan0007.txt  ->  Statement_2024-11.txt")
