"""Small texts on plain subjects, for tests of clustering."""

import random

SUBJECTS = {
    "garden": ("compost heap", "tulips roses soil seedlings pruning weeds greenhouse watering hedge bulbs"),
    "sailing": ("spinnaker pole", "anchor harbour rudder tides keel mooring regatta hull compass voyage"),
    "music": ("string quartet", "violin cello sonata rehearsal concert tempo melody orchestra chords encore"),
}
GERMAN = {
    "backen": "Mehl Zucker Butter Teig Ofen Kuchen Hefe Sahne Rezept Backblech",
    "steuer": "Finanzamt Steuer Bescheid Einkommen Belege Frist Erstattung Formular Abzug Einspruch",
}
_FILLER = "morning friend letter table window street minute paper corner evening number reason"


def text(subject, number):
    chance, (phrase, words) = random.Random(f"{subject}{number}"), SUBJECTS[subject]
    drawn = chance.sample(words.split(), 6) + chance.sample(_FILLER.split(), 3)
    chance.shuffle(drawn)
    return f"Club note {number}: the {phrase} and the " + " and the ".join(drawn) + "."


def german(subject, number):
    drawn = random.Random(f"{subject}{number}").sample(GERMAN[subject].split(), 5)
    return f"Heute gibt es wieder etwas Neues, {number} Mal: " + " und nicht der ".join(drawn) + " ist auch für uns."


def files(each=12):
    return {f"{subject} {number}.txt": text(subject, number) for subject in SUBJECTS for number in range(each)}
