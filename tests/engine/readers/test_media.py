import io
import struct
from datetime import datetime

import pytest
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from desktop_miner.engine.readers import Options, read
from tests.engine.readers.samples import documents, only, saved, stored, zipped

CAMERA = {Base.Make: "Acme", Base.Model: "R5"}
TAKEN = {Base.DateTimeOriginal: "2020:07:01 09:00:00"}
PLACE = {
    GPS.GPSLatitudeRef: "S",
    GPS.GPSLatitude: (33.0, 54.0, 0.0),
    GPS.GPSLongitudeRef: "E",
    GPS.GPSLongitude: (18.0, 24.0, 36.0),
}


def tiff(tags, endian="<"):
    exif = Image.Exif()
    exif.endian = endian
    exif.update(tags)
    return exif.tobytes()[6:]


def jpeg(place):
    tags = tiff(CAMERA | {IFD.Exif: TAKEN, IFD.GPSInfo: place})
    return saved(Image.new("RGB", (8, 8)), "JPEG", exif=b"Exif\0\0" + tags)


ALL = CAMERA | {IFD.Exif: TAKEN, IFD.GPSInfo: PLACE}
PHOTOS = {
    "a.jpg": jpeg(PLACE),
    "a.nef": tiff(ALL, ">"),
    "a.orf": b"IIRO" + tiff(ALL)[4:],
    "a.raf": b"FUJIFILMCCD-RAW ".ljust(148, b"\0") + jpeg(PLACE),
    "a.cr3": b"\0\0\0\x18ftypcrx CMT1" + tiff(CAMERA) + b"CMT2" + tiff(TAKEN) + b"CMT4" + tiff(PLACE),
}


@pytest.mark.parametrize("name", PHOTOS)
def test_a_photo_gives_camera_date_and_position(name):
    document = only(name, PHOTOS[name])
    assert (document.pages, document.date, document.coordinates) == (
        ["Cape Town, City of Cape Town, Western Cape, South Africa\nAcme R5"],
        datetime(2020, 7, 1, 9),
        "-33.9,18.41",
    )


@pytest.mark.parametrize("degrees", [0.0, 400.0])
def test_a_position_without_a_fix_is_dropped(degrees):
    place = PLACE | dict.fromkeys((GPS.GPSLatitude, GPS.GPSLongitude), (degrees, 0.0, 0.0))
    assert only("a.jpg", jpeg(place)).coordinates == ""


def test_a_video_gives_title_camera_local_date_and_position():
    document = only("a.mov", stored("ferry.mov"))
    assert document.title == "Fähre to Mull"
    assert document.pages == ["Oban, Argyll and Bute, Scotland, United Kingdom\nAcme Phone 12"]
    assert (document.date.isoformat(), document.coordinates) == ("2021-06-05T23:30:00-07:00", "56.412,-5.471")


def test_only_the_headers_of_a_video_are_read():
    class Counted(io.BytesIO):
        count = 0

        def read(self, size=-1):
            data = super().read(size)
            self.count += len(data)
            return data

    video, padding = stored("ferry.mov"), 20_000_000
    tags = video.index(b"moov") - 4
    stream = Counted(video[:tags] + struct.pack(">I4s", padding + 8, b"free") + bytes(padding) + video[tags:])
    assert next(read(stream, "a.mov", Options())).title == "Fähre to Mull"
    assert stream.count < 1_000_000


def test_videos_and_raw_photos_in_an_archive_are_found_by_name():
    found = documents("a.zip", zipped({"a.mov": stored("ferry.mov"), "a.nef": PHOTOS["a.nef"]}))
    assert [(each.name, each.state) for each in found[1:]] == [("a.mov", "name-only"), ("a.nef", "name-only")]
