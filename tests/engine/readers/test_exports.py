import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.readers.samples import only, text_of

NOON = 1_700_049_600
SAID = "Crêpes & билеты"
CHATS = {
    "facebook": {"sender_name": "Kim", "timestamp_ms": NOON * 1000, "content": SAID.encode().decode("latin-1")},
    "telegram": {
        "from": "Kim",
        "from_id": "user1",
        "date": "2023-11-15T12:00:00",
        "text": ["Crê", {"type": "bold", "text": "pes"}, " & билеты"],
    },
    "slack": {
        "client_msg_id": "1",
        "user_profile": {"real_name": "Kim"},
        "ts": f"{NOON}.000200",
        "text": "Crêpes &amp; билеты",
    },
    "google": {
        "creator": {"name": "Kim"},
        "created_date": "Wednesday, 15 November 2023 at 12:00:00 UTC",
        "text": SAID,
        "topic_id": "1",
    },
    "skype": {"displayName": "Kim", "originalarrivaltime": "2023-11-15T12:00:00.1Z", "content": SAID},
    "discord": {
        "author": {"name": "Kim"},
        "timestamp": "2023-11-15T12:00:00Z",
        "timestampEdited": None,
        "content": SAID,
    },
}


@pytest.mark.parametrize("service", CHATS)
def test_a_chat_reads_as_its_messages(service):
    export = {"title": "Holiday", "messages": [CHATS[service] | {"files": [{"name": "ticket.pdf"}]}]}
    document = only("messages.json", json.dumps(export))
    first, *others = text_of(document).splitlines()
    assert first == f"{document.date.date()} Kim: {SAID}"
    assert (document.title, document.date.month) == ("Holiday", 11)
    assert "ticket.pdf" in others


def test_tweets_are_json_in_a_script():
    tweets = [{"tweet": {"full_text": SAID, "created_at": "Wed Nov 15 12:00:00 +0000 2023"}}]
    assert (
        only("tweets.js", "window.YTD.tweets.part0 = " + json.dumps(tweets)).pages[0].startswith(f"2023-11-15: {SAID}")
    )


def test_a_photo_s_sidecar_gives_caption_people_date_and_position():
    sidecar = {
        "title": "IMG_1.jpg",
        "description": "On the ferry",
        "people": [{"name": "Kim"}],
        "photoTakenTime": {"timestamp": str(NOON)},
        "geoData": {"latitude": 56.412, "longitude": -5.471},
    }
    document = only("IMG_1.jpg.supplemental-metadata.json", json.dumps(sidecar))
    assert document.pages == ["On the ferry\nKim\nIMG_1.jpg\nOban, Argyll and Bute, Scotland, United Kingdom"]
    assert (document.date.timestamp(), document.coordinates) == (NOON, "56.412,-5.471")


def test_facebook_s_export_saved_again_without_escapes():
    assert SAID in text_of(only("message_1.json", json.dumps([CHATS["facebook"]], ensure_ascii=False)))


def test_an_export_that_is_cut_off_still_gives_its_words():
    assert SAID in text_of(only("message_1.json", json.dumps([CHATS["facebook"]] * 2)[:-30]))


@pytest.mark.parametrize("name", ["Bookmarks", "walk.geojson", "session.har", "notes.bak", "export.txt"])
def test_json_is_read_whatever_its_extension(name):
    assert "Grüße" in text_of(only(name, json.dumps([{"note": "Grüße"}], indent=1)))


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.text("abc é\\u0ñÉß«ж", max_size=20))
def test_correct_escapes_are_left_alone(text):
    assert f"für {text}" in text_of(only("a.json", json.dumps({"note": f"für {text}"})))
