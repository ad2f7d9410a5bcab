"""The entries of a zip that have a password, in the old scheme or with AES."""

import zlib
from contextlib import suppress
from functools import cached_property
from typing import IO, Any, cast

from desktop_miner.engine.readers.source import Locked, Source
from desktop_miner.reasons import because

# A password is bytes, in the encoding of the program that made the archive.
_ENCODINGS = ("utf-8", "cp850", "cp1252")
_TRIAL_BYTES = 16_384


class EncryptedZip:
    def __init__(self, source: Source) -> None:
        self._source = source

    def open(self, index: int) -> IO[bytes]:
        return self._source.unlock(lambda password: self._attempt(self._archive.infolist()[index], password))

    @cached_property
    def _archive(self) -> Any:
        from pyzipper import AESZipFile

        return AESZipFile(self._source.stream)

    def _attempt(self, entry: Any, password: str) -> IO[bytes] | None:
        from pyzipper import BadZipFile

        for key in dict.fromkeys(password.encode(encoding, "replace") for encoding in _ENCODINGS):
            # The old scheme's check lets one wrong password in 256 through, so the start is unpacked as a trial.
            with suppress(RuntimeError, BadZipFile, zlib.error):
                try:
                    with self._archive.open(entry, pwd=key) as trial:
                        trial.read(_TRIAL_BYTES)
                except NotImplementedError as error:
                    raise Locked(because("export-without-password")) from error
                return cast(IO[bytes], self._archive.open(entry, pwd=key))
        return None
