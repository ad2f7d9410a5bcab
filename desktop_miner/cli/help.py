"""What `--help` says beside the commands' own descriptions: their groups, a line about each, and examples."""

from typing import Any

from typer.core import TyperGroup

# By heading: each command's summary, then the arguments of its examples. A summary fits one line of 80 columns.
SECTIONS: dict[str, dict[str, tuple[str, ...]]] = {
    "Find": {
        "search": ("Find documents by their words, dates, senders or tags.", "boiler invoice 2024"),
        "similar": ("Find the documents most like a file.", "lease.pdf"),
        "searches": ("List, save or delete searches.", '--save "Unpaid bills" "type:invoice -tag:paid"'),
    },
    "Choose what is indexed": {
        "index": ("Add folders, and bring the index up to date.", "~/Documents ~/Pictures", "--suggested"),
        "status": ("Show what is indexed, or why a file is not.", "scan.pdf", "--state failed"),
        "retry": ("Read files again.", "scan.pdf"),
        "exclude": ("Leave files out by their names.", '"*.log" Drafts/'),
        "folder": ("Change a folder's settings, or say that it moved.", "~/Pictures --ocr-pictures"),
        "forget": ("Take a folder out of the index.", "~/Old"),
        "password": ("Keep passwords for locked files.", "add --name Bank"),
        "crawl": ("Save a web site into a folder, and index it.", "https://example.org/manual/ --into ~/Manual"),
    },
    "Read without opening": {
        "facts": (
            "Show or correct a paper's sender, date and total.",
            "~/Documents/Bills",
            "bill.pdf --set total=12.50",
        ),
        "summarize": ("Summarize files or the results of a search.", "report.pdf --sentences 5"),
        "keywords": ("Show the key phrases of files.", "report.pdf"),
        "entities": ("Show the names, numbers, dates and events in files.", "invitation.eml --ics party.ics"),
    },
    "Act on files": {
        "tag": ("Show or change the tags and notes of files.", 'bill.pdf --add tax --note "Paid in May"'),
        "tags": ("List, rename, delete or export tags.", "--rename taxes tax"),
        "move": ("Move files or folders.", "bill.pdf --to ~/Documents/Bills"),
        "copy": ("Copy files or folders.", "bill.pdf --to ~/Accountant"),
        "rename": ("Rename a file or folder.", 'scan001.pdf "Lease 2024.pdf"'),
        "trash": ("Send files or folders to the trash.", "draft.docx"),
        "export": ("Put a search's results in a zip or a table.", '"type:receipt date:2024" --to receipts.zip'),
        "undo": ("Take back the last action, or an earlier one.", "", "12 --file bill.pdf"),
        "history": ("List what was done to files.", "", "12"),
    },
    "File new papers": {
        "suggest": ("Say which folder a file belongs in.", "~/Downloads/bill.pdf"),
        "organize": ("File loose papers into the folders you have.", "~/Downloads", "~/Downloads --apply"),
        "inbox": ("List the inboxes, or make a folder one.", "~/Downloads --auto"),
        "rules": ("List, add or delete filing rules.", '--add type:payslip "$HOME/Documents/Pay/{year}"'),
        "destinations": ("List or limit the folders to file into.", "--bar ~/Documents/Archive"),
        "evaluate": ("Measure the suggestions on your own folders.", "--under ~/Documents"),
    },
    "See the whole": {
        "stats": ("Show where the space and the money went.", "--by folder,largest", "--by from --query date:2024"),
        "duplicates": ("Find copies and versions of files.", "--near --under ~/Pictures"),
        "sensitive": ("List the files that hold secrets or id numbers.", "--under ~/Downloads"),
        "clusters": ("Group files by what they are about.", "--under ~/Downloads"),
        "topics": ("Show the library's topics over time.", "--under ~/Documents"),
        "trends": ("Relate words to the rises and falls of a series.", "spending.csv"),
        "profile": ("Follow an interest, and see its new matches.", "learn garden --like roses.pdf"),
    },
    "Keep it running": {
        "watch": ("Keep the index current without a window.", ""),
        "pause": ("Pause the watcher.", ""),
        "resume": ("Let the watcher go on.", ""),
        "doctor": ("Check that the index is sound.", ""),
        "toggle": ("Show or hide the window, for a keyboard shortcut.", "", "--quick"),
        "install-desktop": ("Add the app to a Linux desktop's menu and search.", "", "--undo"),
        "search-provider": ("Answer searches from KRunner and GNOME Shell.", ""),
    },
}
SUBCOMMANDS: dict[str, tuple[str, ...]] = {
    "password add": ("Save a password, and read the files that it opens.", "--name Bank --file statement.pdf"),
    "password list": ("List the passwords by name.", ""),
    "password remove": ("Delete a password, and forget what it opened.", "Bank"),
    "profile learn": ("Learn an interest from examples.", "garden --like roses.pdf ~/Garden --unlike lease.pdf"),
    "profile rank": ("Rank the library by a profile.", "garden --new"),
    "profile list": ("List the profiles.", ""),
    "profile show": ("Show a profile's patterns and terms.", "garden"),
    "profile seen": ("Mark a profile's new matches as seen.", "garden"),
    "profile delete": ("Delete a profile.", "garden"),
}
ENTRIES = {name: entry for section in (*SECTIONS.values(), SUBCOMMANDS) for name, entry in section.items()}


class GroupedCommands(TyperGroup):
    """The top command, which lists the others under headings."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.epilog = "For a command's options and examples: desktop-miner COMMAND --help"
        _describe(self)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for heading, section in SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), summary) for name, (summary, *_) in section.items()])


def _describe(group: TyperGroup, prefix: str = "") -> None:
    for name, command in group.commands.items():
        if entry := ENTRIES.get(prefix + name):
            command.short_help, *examples = entry
            lines = [f"  desktop-miner {prefix}{name} {arguments}".rstrip() for arguments in examples]
            # A paragraph that starts with \b is not wrapped.
            command.epilog = "\n".join(["\b", "Examples:" if len(lines) > 1 else "Example:", *lines])
        if isinstance(command, TyperGroup):
            _describe(command, f"{name} ")
