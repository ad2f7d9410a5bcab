"""The app's own folder, and what is kept where in it."""

import os
import time
from contextlib import suppress
from pathlib import Path

from desktop_miner.errors import MinerError
from desktop_miner.system.drives import is_network_share
from desktop_miner.system.files import remove_tree, write_atomically

MEMBER_COPY = "member-"
"""How the name of a scratch folder starts that holds an opened attachment."""


class Home:
    def __init__(self, path: str | Path | None = None) -> None:
        path = path or os.environ.get("DESKTOP_MINER_HOME")
        if not path:
            import platformdirs

            path = platformdirs.user_data_dir("desktop-miner", appauthor=False, roaming=False)
        self.path = Path(path).expanduser().resolve()
        self.settings = self.path / "settings.toml"
        self.user = self.path / "user.db"
        self.backups = self.path / "backups"
        self.notices = self.path / "notices"
        self.passwords = self.path / "passwords"
        self.index = self.path / "index.db"
        self.damage_mark = self.path / "index.damaged"
        self.damaged_index = self.path / "index.damaged.db"
        self.snapshots = self.path / "snapshots"
        self.cache = self.path / "cache"
        self.latent_space = self.cache / "lsi.npz"
        self.recurring = self.cache / "recurring.json"
        self.model = self.path / "model"
        self.ocr = self.path / "ocr.db"
        self.scratch = self.path / "scratch"
        self.activity = self.path / "activity.json"
        self.wake = self.path / "wake"
        self.watcher_lock = self.path / "watcher.lock"
        self._is_local = False

    def require_local(self) -> None:
        """SQLite's log needs shared memory and locks, which a network share does not give reliably."""
        self._is_local = self._is_local or not is_network_share(str(self.path))
        if not self._is_local:
            raise MinerError(
                f"Desktop Miner's own folder, {self.path}, is on a network share, where its databases could be "
                "damaged. Set DESKTOP_MINER_HOME to a folder on this computer, and move any files of the old one "
                "there. The folders that you index may be on a share."
            )

    def create(self) -> None:
        """Make the folder if need be, for its owner alone: it holds the text of every document."""
        self.require_local()
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            if self.path.stat().st_mode & 0o077:
                self.path.chmod(self.path.stat().st_mode & 0o700)
        except OSError as error:
            raise self.cannot_write(error) from error

    def cannot_write(self, error: OSError) -> MinerError:
        return MinerError(f"Cannot write to {self.path}: {error.strerror or error}.")

    def leave_notice(self, message: str) -> None:
        """Store a message for the next process that can show it. This one may be running in the background."""
        with suppress(OSError):
            self.notices.mkdir(exist_ok=True)
            write_atomically(self.notices / f"{time.time_ns()}.txt", message.encode(errors="replace"))

    def take_notices(self) -> list[str]:
        """Return the stored messages and delete them."""
        messages = []
        with suppress(OSError):
            for path in sorted(self.notices.glob("*.txt")):
                messages.append(path.read_text("utf-8", "replace"))
                path.unlink()
        return messages

    def touch_wake(self) -> None:
        """The watcher looks at every folder when this file's time changes."""
        self.create()
        try:
            write_atomically(self.wake, durable=False)
        except OSError as error:
            raise self.cannot_write(error) from error

    def scratch_folder(self) -> Path:
        """A new folder for this process's temporary files."""
        import tempfile

        self.create()
        self.scratch.mkdir(exist_ok=True)
        return Path(tempfile.mkdtemp(prefix=f"{os.getpid()}-", dir=self.scratch))

    def remove_member_copies(self) -> None:
        """Those of every process."""
        for folder in self.scratch.glob(f"*/{MEMBER_COPY}*"):
            remove_tree(folder)

    def clear_scratch(self) -> None:
        """Remove what processes that were killed left behind."""
        for folder in self.scratch.glob("*-*"):
            import psutil

            owner = folder.name.partition("-")[0]
            if not (owner.isdigit() and psutil.pid_exists(int(owner))):
                remove_tree(folder)
