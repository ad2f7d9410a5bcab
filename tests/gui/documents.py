"""The documents that the window's tests search."""

from email.message import EmailMessage

from PIL import Image

DIARY_DAYS = 70


def pdf(*pages: str, tilde: str = "") -> bytes:
    """A PDF with one line of text a page. With `tilde`, each ~ reads as that character."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 600 800] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    for text in pages:
        stream = f"BT /F 14 Tf 60 200 Td ({text}) Tj ET"
        contents = len(objects) + 2
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /Resources << /Font << /F 3 0 R >> >> /Contents {contents} 0 R >>"
        )
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    if tilde:
        mapping = f"1 beginbfchar <7E> <{tilde.encode('utf-16-be').hex()}> endbfchar"
        objects.append(f"<< /Length {len(mapping)} >>\nstream\n{mapping}\nendstream")
        objects[2] = objects[2].replace(">>", f"/ToUnicode {len(objects)} 0 R >>")
    body, table = "%PDF-1.4\n", ""
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n0000000000 65535 f \n{table}{trailer}".encode()


def mail() -> bytes:
    message = EmailMessage()
    message["From"] = "Nora Quill <nora@example.org>"
    message["Subject"] = "Saturday"
    message["Date"] = "Tue, 05 Mar 2024 10:00:00 +0000"
    message.set_content("The boiler is mended, so come for lunch. What to bring is attached.")
    message.add_attachment("Bring marzipan and two lemons.", filename="to bring.txt")
    return bytes(message)


def write_documents(folder):
    filler = "The path goes on along the river and nothing at all happens there today.\n" * 3000
    files = {
        "House/boiler invoice.txt": "Invoice for the boiler service. The boiler got a new valve.",
        "House/manual.pdf": pdf(
            "Read these pages before you begin, and keep them near the heater.",
            "Turn the thermostat to the left until it clicks into place.",
            "If the thermostat sticks, ask the fitter for a new thermostat.",
        ),
        "House/costs.csv": "item,cost\nboiler,240\nroof,1800\n",
        "Mail/saturday.eml": mail(),
        "Recipes/jam.txt": "Quince jam needs sugar and patience.",
        "Recipes/old jam.txt": "Quince jam needs sugar and patience.",
        "Recipes/plum cake.txt": "Bake the plum cake with cinnamon, butter and flour.",
        "Recipes/pear cake.txt": "Bake the pear cake with cinnamon, butter and almonds.",
        "Recipes/cake tins.txt": "Cake tins rust in the cellar, so oil the steel.",
        "emoji.txt": "🎈🎈🎈 A balloon,\r\nthen 🎈 one more balloon.",
        "walk.txt": f"A kingfisher at the start.\n{filler}A kingfisher at the end.\n",
        "tidy.sh": "#!/bin/sh\necho sweeping\n",
        "broken.pdf": b"%PDF-1.4\n\x00\x01 and no more",
        **{f"Diary/day {day:02}.txt": f"Drizzle on day {day}." + " Cloud." * day for day in range(DIARY_DAYS)},
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    Image.new("RGB", (1600, 800), "#ff0000").save(folder / "sunset.png")
