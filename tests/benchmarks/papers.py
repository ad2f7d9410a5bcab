"""Generated bills, letters and photos, filed as at home, and an inbox of new ones."""

import random
from datetime import date, timedelta

import numpy as np
from PIL import Image

from desktop_miner.engine.text.tagging import lexicon
from tests.benchmarks.readers import BUILDERS

_TRADES = {"Water": "Invoice", "Insurance": "Policy", "Market": "Receipt", "Bank": "Statement", "Garage": "Invoice"}
_PAPERS_A_SENDER = 40
_PHOTOS_A_FOLDER = 100


def generate(folder, papers, photos, loose):
    """Papers are in Papers/SENDER, one a month up to today. Every tenth photo has a smaller copy."""
    chance = random.Random(3)
    words = chance.sample(sorted(word for word in lexicon() if word.isascii() and word.isalpha()), 8000)
    senders = max(len(_TRADES), papers // _PAPERS_A_SENDER)
    for number in range(papers + loose):
        month, sender = divmod(number, senders)
        day = date.today() - timedelta(30 * month * (number < papers) + sender % 28)
        name, lines = _paper(sender, day, words, chance)
        extension = chance.choice(["pdf", "pdf", "pdf", "docx"])
        place = f"Papers/{name}/{day} {name}" if number < papers else f"Inbox/scan{number:04}"
        _new(folder / f"{place}.{extension}").write_bytes(BUILDERS[extension](lines))
    for number in range(photos):
        colours = np.random.default_rng(number).integers(0, 256, (9, 12, 3), np.uint8)
        photo = Image.fromarray(colours).resize((2000, 1500), Image.Resampling.BILINEAR)
        photo.save(_new(folder / f"Photos/Trip {number // _PHOTOS_A_FOLDER}/IMG_{number:04}.jpg"))
        if number % 10 == 0:
            photo.reduce(2).save(_new(folder / f"Photos/Shared/photo {number}.jpg"))


def _paper(sender, day, words, chance):
    own = random.Random(sender)
    trade, title = list(_TRADES.items())[sender % len(_TRADES)]
    name, street, *goods = (word.title() for word in own.sample(words, 22))
    prices = [chance.randrange(100, 9000) / 100 for _ in range(chance.randint(2, 12))]
    return f"{name} {trade}", [
        f"{name} {trade} Ltd",
        f"{own.randint(1, 200)} {street} Road, Leeds LS{own.randint(1, 20)} 4AB",
        f"www.{name.lower()}.example",
        "Kim Taylor, 12 Mill Lane, York YO1 7HH",
        title,
        f"{title} number: {chance.randrange(10**7)}",
        f"Date: {day:%d %B %Y}",
        *(f"{chance.choice(goods)} {chance.choice(goods).lower()}   {price:.2f}" for price in prices),
        f"VAT 20%   {sum(prices) / 5:.2f}",
        f"Total   GBP {sum(prices) * 1.2:.2f}",
        f"Payment due: {day + timedelta(30):%d/%m/%Y}",
        *(" ".join(chance.choices(words, k=8)) for _ in range(chance.randint(0, 6))),
        *(" ".join(own.choices(words, k=8)) for _ in range(4)),
    ]


def _new(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
