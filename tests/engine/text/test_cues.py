from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_miner.engine.text.cues import Cues

LETTERS = "aepk ?:/"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text(LETTERS, min_size=1, max_size=4), min_size=1, max_size=8), st.text(LETTERS, max_size=60))
def test_every_place_of_every_cue_is_found_even_where_they_overlap(cues, filler):
    text = (cues[0] + filler + "".join(cues[1::2])).encode()
    wanted = [cue.encode() for cue in cues]
    expected = {cue: [at for at in range(len(text)) if text.startswith(cue, at)] for cue in wanted if cue in text}
    assert Cues(wanted).places(text) == expected
