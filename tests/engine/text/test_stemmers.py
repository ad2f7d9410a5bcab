import subprocess
import sys

PRINT_STEMS = """
from desktop_miner.engine.text.languages import LANGUAGES, stems, stop_words
print(ascii([stems([*sorted(stop_words(code)), "invoices", "rechnungen", "impôts"], code) for code in LANGUAGES]))
"""


def test_the_stems_are_the_same_without_the_compiled_stemmer():
    without = "import sys; sys.modules['Stemmer'] = None"
    compiled, plain = (subprocess.check_output([sys.executable, "-c", first + PRINT_STEMS]) for first in ("", without))
    assert b"'invoic'" in compiled
    assert plain == compiled
