import io
import json
import os

import pytest
from PIL import Image
from PIL.ExifTags import Base

from desktop_miner.errors import MinerError
from tests.fake_model import turn_on_meaning

FORM = "\nDescription Amount\nTotal 41.20\nIBAN and VAT reference on request. Contact us."
HOME = {
    "car 1.txt": "Both front tyres were changed and the brakes of the vehicle were checked." + FORM,
    "car 2.txt": "The mechanic found that the clutch and the exhaust of your car are worn." + FORM,
    "car 3.txt": "Wir haben an Ihrem Fahrzeug die Winterreifen und auch die Bremsbeläge für Sie gewechselt.",
    "car 4.txt": "Nous avons fait la vidange de votre voiture et nous avons changé les pneus pour vous.",
    "health 1.txt": "The dentist saw the patient and filled a tooth." + FORM,
    "health 2.txt": "Your doctor has sent the prescription to the pharmacy." + FORM,
    "health 3.txt": "Der Hausarzt hat den Befund aus der Klinik und wird ihn mit dem Patienten besprechen.",
    "health 4.txt": "El médico del hospital ha visto al paciente y le ha dado el diagnóstico por la tarde.",
}
BILL = "Brightwatt Energy Ltd\nElectricity bill\nMeter reading {0}. You used {0} kWh on the standard tariff."


def grouped(found):
    return {each.label: {os.path.basename(path).split()[0] for path in each.paths} for each in found.clusters}


def test_a_subject_joins_senders_and_languages_and_a_series_counts_once(shelf):
    shelf.fill(HOME | {f"bill {n}.txt": BILL.format(n) + " Estimated." * (n % 2) for n in range(30)})
    found = shelf.library.clusters.find(3)
    assert grouped(found) == {"Utilities": {"bill"}, "Car": {"car"}, "Health": {"health"}}
    assert [each.subject for each in found.clusters if each.label == "Car"] == ["Car"]
    assert ["Health"] in [each["subjects"] for each in json.loads(shelf.run("clusters", "--json")[1])["clusters"]]
    assert {topic.label for topic in shelf.library.topics.find(3).topics} == {"Utilities", "Car", "Health"}


def test_photos_are_not_named_after_their_camera(shelf):
    tags = Image.Exif()
    tags.update({Base.Make: "Optika", Base.Model: "Vista"})
    for number in range(4):
        tags[Base.ImageDescription] = f"View {number}"
        Image.new("RGB", (8, 8)).save(data := io.BytesIO(), "JPEG", exif=tags)
        shelf.write(f"shot {number}.jpg", data.getvalue())
    assert grouped(shelf.fill(HOME).library.clusters.find(3))["Photos"] == {"shot"}


def test_groups_without_a_phrase_are_named_by_what_they_are(shelf):
    texts = {"a{}.csv": "qx,zv", "b{}.txt": "kw jb", "c{}.txt": "vq xz"}
    shelf.fill({name.format(n): f"{text} {n}" for name, text in texts.items() for n in range(3)})
    labels = sorted(cluster.label for cluster in shelf.library.clusters.find(3).clusters)
    assert labels[0].startswith("Files like ") and labels[1:] == ["Other files", "Other spreadsheets"]


def test_the_subject_of_some_files_or_none(shelf):
    clusters = shelf.fill(HOME | {"poem.txt": "The moon is a silver anchor."}).library.clusters
    paths = [shelf.root / name for name in ("health 3.txt", "poem.txt", "missing.txt", "car 1.txt", "car 4.txt")]
    assert clusters.subjects(paths) == ["Health", None, None, "Car", "Car"]
    assert [clusters.subject(some) for some in (paths[3:], paths[:3], paths[2:3], [])] == ["Car", None, None, None]


def test_meaning_finds_a_subject_that_no_listed_word_gives_away(shelf):
    shelf.fill({"1.txt": "A molar hurts.", "2.txt": "The moon is silver."})
    paths = [shelf.root / "1.txt", shelf.root / "2.txt"]
    assert shelf.library.clusters.subjects(paths) == [None, None]
    turn_on_meaning(shelf.library)
    assert shelf.library.clusters.subjects(paths) == ["Health", None]


def test_the_words_of_forms_and_grammar_name_nothing(shelf):
    texts = ("The kite number {} is mended." + FORM, "Nous avons les billes et les toupies pour vous, à payer {}.")
    shelf.fill({f"{kind} {n}.txt": text.format("abcd"[n] * 5) for kind, text in enumerate(texts) for n in range(4)})
    words = " ".join(each.label for each in shelf.library.clusters.find(2).clusters).lower().replace(",", "").split()
    assert {"kite", "toupies"} <= set(words)
    assert not {"description", "amount", "iban", "vat", "les", "payer"} & set(words)


def test_folders_are_named_after_subjects(shelf):
    clusters = shelf.fill(HOME).library.clusters
    pairs = clusters.folders(shelf.root, clusters.find(2).clusters)
    assert {shelf.name(path): shelf.name(to) for path, to in pairs} == {name: name.split()[0].title() for name in HOME}


def test_a_file_is_matched_by_its_subject_or_fits_nothing(shelf, tmp_path):
    shelf.fill(HOME)
    (tmp_path / "new.txt").write_text(
        "Der Zahnarzt und die Apotheke sind in der Woche nicht für uns da, der Befund schon."
    )
    (tmp_path / "odd.txt").write_text(
        "The sonnet was found in an attic. Scholars dispute its metre, rhyme, author, century, dialect and ending."
    )
    among = shelf.library.clusters.find(2)
    assert shelf.library.clusters.match(tmp_path / "new.txt", among).label == "Health"
    with pytest.raises(MinerError, match="fits none"):
        shelf.library.clusters.match(tmp_path / "odd.txt", among)
    code, _, said = shelf.run("clusters", "--match", tmp_path / "odd.txt")
    assert (code, "odd.txt fits none" in said) == (1, True)
