"""A series with turns, and documents before each turn that do or do not foretell it."""

import random
from datetime import date, datetime, timedelta

START = date(2021, 1, 4)
WORDS = {1: "contract order client launch", -1: "strike recall lawsuit shortage"}
_FILLER = (
    "meeting office table window letter paper corner evening garden coffee street ticket folder printer lunch "
    "chair phone desk schedule agenda kitchen visitor parking badge"
)


def series(turns=16, length=20, seed=0):
    """(day, value) pairs, and the day and direction of each turn."""
    chance, level, points, starts = random.Random(seed), 1500.0, [], []
    for turn in range(turns):
        direction = 1 - 2 * (turn % 2)
        starts.append((START + timedelta(len(points)), direction))
        for _ in range(length + chance.randint(-4, 4)):
            points.append((START + timedelta(len(points)), round(level + chance.gauss(0, 4), 2)))
            level += 10 * direction
    return points, starts


def as_csv(points):
    return "Date,Sales\n" + "".join(f"{day},{value}\n" for day, value in points)


def note(chance, direction):
    return " ".join(chance.sample(_FILLER.split(), 8) + chance.sample(WORDS[direction].split(), 2))


def write_notes(shelf, folder, starts, planted, seed=0):
    chance = random.Random(seed)
    for turn, (day, direction) in enumerate(starts):
        for early in (2, 3, 4):
            text = note(chance, direction if planted else chance.choice((1, -1)))
            shelf.write(f"{folder}/{turn}-{early}.txt", text, noon(day - timedelta(early)))


def noon(day):
    return datetime(day.year, day.month, day.day, 12).timestamp()
