"""Says why the result list is empty, and what to do next."""

from functools import partial

from desktop_miner.gui.context import Context
from desktop_miner.gui.plain import shortened
from desktop_miner.gui.search.request import Request
from desktop_miner.gui.widgets.buttons import Handler
from desktop_miner.gui.widgets.message import Message


def explain_no_hits(
    message: Message, context: Context, request: Request, failure: str | None, drop_filters: Handler
) -> None:
    pulse = context.monitor.pulse
    library = ("Open Library", partial(context.go_to, "Library"))
    heading = f"Nothing found for “{shortened(request.text.strip(), 40)}”" if request.text.strip() else "No files"
    if not (pulse.folders or pulse.error):
        welcome = ("Choose folders", partial(context.go_to, "Welcome"))
        message.say("folder", "No folders yet", "Choose the folders that you want to search.", welcome)
    elif failure:
        message.say("warning", "That search could not be run", failure)
    elif pulse.error:
        message.say("warning", heading, f"Indexing is held up, so files may be missing. {pulse.error}")
    elif request.filters:
        message.say("filter", heading, "The filters above leave nothing.", ("Remove the filters", drop_filters))
    elif pulse.paused:
        resume = ("Resume indexing", context.monitor.toggle_pause)
        message.say("pause", heading, "Indexing is paused, so some files may not have been read yet.", resume)
    elif pulse.reading:
        message.say("refresh", f"{heading} yet", "Your files are still being read. Results appear here as they come.")
    elif request.text.strip():
        advice = "Try fewer or other words. If the file should be here, Library lists what could not be read."
        if pulse.working and pulse.activity.progress.phase == "ocr":
            advice = (
                "Try fewer or other words. Scans and pictures are still being read, so one of those may match later."
            )
        message.say("search", heading, advice, ("See what was not read", partial(context.go_to, "Library", "Not read")))
    else:
        message.say("folder", heading, "Your folders are empty, or everything in them is excluded.", library)
