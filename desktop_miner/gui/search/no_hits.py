"""What the Search page says in place of an empty result list."""

from functools import partial

from desktop_miner.gui.context import Context
from desktop_miner.gui.library.folders import FoldersCard
from desktop_miner.gui.library.meaning import MeaningCard
from desktop_miner.gui.plain import shortened
from desktop_miner.gui.search.runner import SearchState
from desktop_miner.gui.widgets.buttons import Handler
from desktop_miner.gui.widgets.message import Message
from desktop_miner.model import State
from desktop_miner.values import phrases


def explain_no_hits(
    message: Message, context: Context, request: SearchState, failure: str | None, drop_filters: Handler
) -> None:
    """Say why the result list is empty, and what to do next."""
    indexing = context.monitor.indexing
    library = ("Open Library", partial(context.go_to, "Library"))
    heading = f"Nothing found for “{shortened(request.text.strip(), 40)}”" if request.text.strip() else "No files"
    if not (indexing.folders or indexing.error):
        welcome = ("Choose folders", partial(context.go_to, "Welcome"))
        message.say("folder", "No folders yet", "Choose the folders that you want to search.", welcome)
    elif failure:
        message.say("warning", "That search could not be run", failure)
    elif indexing.error:
        message.say("warning", heading, f"Indexing is held up, so files may be missing. {indexing.error}")
    elif request.filters:
        message.say("filter", heading, "The filters above leave nothing.", ("Remove the filters", drop_filters))
    elif indexing.paused:
        resume = ("Resume indexing", context.monitor.toggle_pause)
        message.say("pause", heading, "Indexing is paused, so some files may not have been read yet.", resume)
    elif indexing.reading:
        message.say("refresh", f"{heading} yet", "Your files are still being read. Results appear here as they come.")
    elif request.text.strip():
        cause, action = _likely_cause(context)
        message.say("search", heading, f"Try fewer or other words. {cause}", action)
    else:
        message.say("folder", heading, "Your folders are empty, or everything in them is excluded.", library)


def _likely_cause(context: Context) -> tuple[str, tuple[str, Handler]]:
    """Why a file that should be there was not found, and the button that leads on."""
    monitor, status = context.monitor, context.monitor.status
    not_read = ("See what was not read", partial(context.go_to, "Library", "Not read"))
    if monitor.indexing.working and monitor.indexing.activity.progress.phase == "ocr":
        return "Scans and pictures are still being read, so one of those may match later.", not_read
    if status and (scans := status.states.get(State.NEEDS_OCR)):
        return f"The words of {phrases.count(scans, 'scan')} have not been read yet.", not_read
    if offline := next((folder.path for folder in (status.folders if status else ()) if not folder.online), None):
        cause = f"The folder {shortened(offline, 60)} is offline, so what is new there cannot be found."
        return cause, ("See the folders", partial(context.go_to, "Library", FoldersCard.tab))
    if not monitor.unread and monitor.meaning and not monitor.meaning.enabled:
        cause = "Search by meaning is off. It also finds files that say the same in other words."
        return cause, ("Set up search by meaning", partial(context.go_to, "Library", MeaningCard.tab))
    return "If the file should be here, Library lists what could not be read.", not_read
