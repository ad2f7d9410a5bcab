import re
from pathlib import Path

import apsw

import desktop_miner
from desktop_miner.engine.store.schema import MIGRATIONS
from desktop_miner.reasons import SENTENCES, because, code_of, worded


def test_every_code_in_the_source_has_a_sentence():
    source = "".join(path.read_text("utf-8") for path in Path(desktop_miner.__file__).parent.rglob("*.py"))
    used = set(re.findall(r'because\(\s*"([^"]+)"', source))
    assert "password" in used and used <= set(SENTENCES)


def test_a_name_stays_text_in_a_nested_reason():
    reason = because("members", member='{0} "ä"\udcff.pdf', cause=because("ocr-failed", page=3), more=2)
    assert code_of(reason) == "members"
    assert worded(reason) == (
        '{0} "ä"\udcff.pdf: Text recognition (OCR) failed or took too long on page 3. (2 more inside also lack text.)'
    )


def test_the_sentences_of_a_released_index_still_show():
    sentences = [
        "The file is damaged or incomplete.",
        "Only the first 128 MB of its text were read.",
        None,
        "/media/Bücher is not mounted; its drive may not be connected.",
    ]
    database = apsw.Connection(":memory:")
    database.execute(MIGRATIONS[0])
    database.executemany(
        "INSERT INTO files (folder, name, size, mtime, inode, state, reason) VALUES (1, ?, 0, 0, 0, 'failed', ?)",
        enumerate(sentences[:3]),
    )
    database.execute("INSERT INTO obstacles VALUES (?, 'offline', ?)", ("/media/Bücher".encode(), sentences[3]))
    database.execute(MIGRATIONS[1]).fetchall()
    reasons = [reason for (reason,) in database.execute("SELECT reason FROM files; SELECT reason FROM obstacles")]
    assert list(map(worded, reasons)) == sentences
    assert list(map(code_of, reasons)) == ["damaged", "other", None, "not-mounted"]
