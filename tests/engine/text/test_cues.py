import re

from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_miner.engine.text.cues import Cues

CUES = st.lists(st.from_regex(r" ?[aep][aep ]{3,5}", fullmatch=True), min_size=1, max_size=8)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(CUES, st.text("aepAE ?:7", max_size=60))
def test_every_place_of_every_cue_is_found_even_where_they_overlap(cues, filler):
    text = cues[0].strip() + filler + "".join(cues[1::2])
    letters = " " + re.sub("[^a-z]", " ", text.lower()) + " "
    expected = {
        cue.encode(): [at - (cue[0] != " ") for at in range(len(letters)) if letters.startswith(cue, at)]
        for cue in cues
        if cue in letters
    }
    assert Cues(cue.encode() for cue in cues).places(text.encode()) == expected


def test_a_cue_is_found_once_wherever_it_stands_in_a_long_text():
    cues = Cues([b" pin "])
    for at in range(65_528, 65_542):
        assert cues.places(b"." * at + b"PIN" + b"." * 70_000) == {b" pin ": [at]}
