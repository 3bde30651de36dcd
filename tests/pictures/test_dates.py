import json

import pytest
from samples import exif, read_all, save_picture

from limner.pictures.dates import date_in_name, iso_date


@pytest.mark.parametrize(
    ("name", "taken"),
    [
        ("IMG_20260714_101500.jpg", "2026-07-14T10:15:00"),
        ("IMG20260714101500.jpg", "2026-07-14T10:15:00"),
        ("PXL_20260714_101500123.PORTRAIT.jpg", "2026-07-14T10:15:00"),
        ("20260714_101500(1).jpg", "2026-07-14T10:15:00"),
        ("2026-07-14 10.15.00.jpg", "2026-07-14T10:15:00"),
        ("signal-2026-07-14-101500_002.jpeg", "2026-07-14T10:15:00"),
        ("signal-2026-07-14-10-15-00-123.jpg", "2026-07-14T10:15:00"),
        ("photo_12@2026-07-14_10-15-00.jpg", "2026-07-14T10:15:00"),
        ("WhatsApp Image 2026-07-14 at 3.15.00\u202fPM (1).jpeg", "2026-07-14T15:15:00"),
        ("FB_IMG_1784024100000.jpg", "2026-07-14T10:15:00"),
        ("IMG-20260714-WA0001.jpg", "2026-07-14"),
        ("1965-08-02 harbour.tif", "1965-08-02"),
        ("20260714_993.jpg", "2026-07-14"),
        ("IMG_20260231_101500.jpg", ""),
        ("IMG_2004.jpg", ""),
        ("20190304ab5c7a2d.jpg", ""),
        ("ab3c20190304.jpg", ""),
        ("abcd20190304.jpg", ""),
        ("20190304_2fa9490a04_b.jpg", ""),
        ("20190304-CAFE-4BAD-BEEF-0123456789AB.heic", ""),
        ("3201903041.jpg", ""),
    ],
)
def test_dates_in_names(name, taken):
    assert date_in_name(name) == taken


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2026:07:14 10:15:00", "2026-07-14T10:15:00"),
        ("2026-07-14T10:15:00.25+02:00", "2026-07-14T10:15:00"),
        ("20260714T101500+0200", "2026-07-14T10:15:00"),
        ("2026/7/4 3:15 PM", "2026-07-04T15:15"),
        ("2026-07", "2026-07"),
        ("1984", "1984"),
        ("2026-02-31", ""),
        ("0000:00:00 00:00:00", ""),
    ],
)
def test_forms_of_a_date(text, date):
    assert iso_date(text) == date


def test_which_date_counts(tmp_path):
    def save(name, tags):
        save_picture(tmp_path / name, size=(16, 16), exif=exif(ExifOffset=tags))

    original, digitized = 0x9003, 0x9004
    save("IMG_20200101_120000.jpg", {original: "2026:07:14 10:15:00"})
    save("IMG_20260714_101500.jpg", {original: "2000:01:01 00:00:00"})
    save("2026-07-14 10.15.00 scan.jpg", {digitized: "2030:01:01 01:01:01"})
    save("digitized.jpg", {digitized: "2026:07:14 10:15:00"})
    save("vague.jpg", {original: "2026:07:14 10:15:00"})
    save("zoned.jpg", {original: "2026:07:14 10:15:00"})
    save("corrected.jpg", {original: "2011:01:01 07:00:00"})
    (tmp_path / "pictures.csv").write_text("file,taken\nvague.jpg,2026")
    for name, seconds in [("zoned", 1784024100 - 7200), ("corrected", 1784024100)]:
        record = {"photoTakenTime": {"timestamp": str(seconds)}}
        (tmp_path / f"{name}.jpg.json").write_text(json.dumps(record))
    assert {picture.taken for picture in read_all(tmp_path).values()} == {"2026-07-14T10:15:00"}
