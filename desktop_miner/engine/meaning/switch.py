"""Whether search by meaning is on, and turning it on and off."""

from dataclasses import replace
from pathlib import Path

from desktop_miner.engine.meaning import download, models
from desktop_miner.engine.meaning.models import Model
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import CancelledError, MinerError
from desktop_miner.model import Progress, Report
from desktop_miner.system.files import write_atomically

NOT_AVAILABLE = (
    "Search by meaning needs packages that are not installed here. Its ONNX Runtime does not exist for Intel Macs. "
    "Search by words works."
)
_OFF = "Search by meaning is off. Turn it on in the window's Library page, or with: desktop-miner index --meaning"


def models_in_use(space: Workspace) -> list[Model]:
    """Empty while search by meaning is off."""
    return models.installed(space.home) if space.settings.load().meaning and models.is_available() else []


def off_error() -> MinerError:
    return MinerError(_OFF if models.is_available() else NOT_AVAILABLE)


def needed_model(space: Workspace) -> Model | None:
    """What `enable` would download now."""
    if not space.home.index.exists():
        return None if models.installed(space.home) else models.ENGLISH
    with space.reading() as index:
        return models.needed(space.home, index.snapshots.matrix())


def enable(space: Workspace, folder: Path | None, report: Report) -> None:
    """Takes the model in `folder`, or downloads the one that the library needs, if it needs one."""
    if not models.is_available():
        raise off_error()
    download.drop_damaged(space.home)
    if source := folder or needed_model(space):
        download.install(space.home, source, report)
        # Preparing the model takes a while, in which the user may have cancelled.
        report(Progress("meaning"))
    turn_on(space)


def turn_on(space: Workspace) -> None:
    _request(space).unlink(missing_ok=True)
    space.settings.update(lambda settings: replace(settings, meaning=True))


def disable(space: Workspace) -> None:
    _request(space).unlink(missing_ok=True)
    space.settings.update(lambda settings: replace(settings, meaning=False))


def request(space: Workspace) -> None:
    """Note the user's wish for one download, to be made once the files are read and their languages are known."""
    if not models.is_available():
        raise off_error()
    space.home.create()
    try:
        space.home.model.mkdir(exist_ok=True)
        write_atomically(_request(space))
    except OSError as error:
        raise space.home.cannot_write(error) from error


def is_requested(space: Workspace) -> bool:
    return _request(space).exists()


def fulfil_request(space: Workspace, report: Report) -> None:
    """A download that fails is not tried again unasked. One that is paused or withdrawn just stops."""

    def report_while_wanted(progress: Progress) -> None:
        if not is_requested(space):
            raise CancelledError
        report(progress)

    try:
        enable(space, None, report_while_wanted)
    except CancelledError:
        raise
    except MinerError as error:
        _request(space).unlink(missing_ok=True)
        space.home.leave_notice(f"{error} You can try again under Library > Reading.")


def _request(space: Workspace) -> Path:
    return space.home.model / "requested"
