"""Which languages scans are read in."""

import locale

from desktop_miner.engine.readers import ocr
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.text.languages import ENGLISH, LANGUAGES
from desktop_miner.model import OcrStatus

# Each language slows Tesseract down, and a stray document should not add one.
_MOST_LANGUAGES = 3
_LEAST_SHARE = 0.02


def status(index: Index) -> OcrStatus:
    with index.reading():
        counts = index.snapshots.matrix().languages_with_text()
    common = [code for code, count in counts.items() if count >= _LEAST_SHARE * sum(counts.values())]
    common.sort(key=lambda code: -counts[code])
    # A library of nothing but scans has no language yet; the user's own is the best guess.
    own = (locale.getlocale()[0] or "").partition("_")[0]
    wanted = [*(LANGUAGES[code] for code in common[:_MOST_LANGUAGES]), own if len(own) == 2 else ENGLISH, ENGLISH]
    wanted = list(dict.fromkeys(wanted))
    installed = ocr.installed_languages()
    if installed is None:
        return OcrStatus(False, [], wanted, ocr.advice(None))
    missing = [code for code in wanted if code not in installed]
    return OcrStatus(
        True, [code for code in wanted if code in installed], missing, ocr.advice(missing) if missing else None
    )
