import json
import os
import pickle
import subprocess
import sys

import pytest
from samples import EXAMPLES, read_all, save_picture, xmp

from limner.errors import SourceError
from limner.sources.local import scan
from limner.sources.names import telling_words


def touch(root, *keys):
    for key in keys:
        (root / key).parent.mkdir(parents=True, exist_ok=True)
        (root / key).touch()


def keys(found):
    return sorted(listing.key for listing in found.listings)


def test_a_messy_folder(tmp_path):
    touch(tmp_path, "a.jpg", "a.NEF", "b.CR2", "sub/c.Jpeg", "dir.jpg/d.png", "notes.pdf", "e.psd")
    touch(tmp_path, "._a.jpg", "@eaDir/a.jpg/thumb.jpg", "dog-limner-0123456789abcdef.jpg")
    (tmp_path / "gone.jpg").symlink_to("nowhere")
    (tmp_path / "self.jpg").symlink_to("self.jpg")
    (tmp_path / "alias").symlink_to("sub")
    (tmp_path / "sub/up").symlink_to(tmp_path.parent)
    os.mkfifo(tmp_path / "pipe.jpg")
    found = scan(tmp_path)
    assert keys(found) == ["a.jpg", "dir.jpg/d.png", "sub/c.Jpeg"]
    assert pickle.loads(pickle.dumps(found.listings)) == found.listings
    expected = {
        "b.CR2": "RAW",
        "e.psd": "format",
        "._a.jpg": "hidden",
        "@eaDir": "system",
        "dog-limner-0123456789abcdef.jpg": "exports",
        "gone.jpg": "broken link",
        "self.jpg": "broken link",
        "alias": "already included",
        "sub/up": "above",
        "pipe.jpg": "not a file",
    }
    assert dict(found.skipped).keys() == expected.keys()
    assert all(expected[path] in reason for path, reason in found.skipped)


def test_links_are_followed_and_an_unmounted_one_is_not_taken_for_empty(tmp_path):
    touch(tmp_path, "disk/a.jpg", "b.jpg", "links/.keep")
    (tmp_path / "links/nas").symlink_to(tmp_path / "disk")
    (tmp_path / "links/b.jpg").symlink_to(tmp_path / "b.jpg")
    assert keys(scan(tmp_path / "links")) == ["b.jpg", "nas/a.jpg"]
    (tmp_path / "disk").rename(tmp_path / "away")
    assert scan(tmp_path / "links").unreadable == ["nas/"]


@pytest.mark.skipif(os.geteuid() == 0, reason="root reads every folder")
def test_an_unreadable_folder_is_reported(tmp_path):
    touch(tmp_path, "a.jpg", "locked/b.jpg")
    (tmp_path / "locked").chmod(0)
    found = scan(tmp_path)
    (tmp_path / "locked").chmod(0o700)
    assert (keys(found), found.unreadable) == (["a.jpg"], ["locked/"])


def test_a_missing_source_and_a_single_picture_are_errors(tmp_path):
    with pytest.raises(SourceError, match="No such file"):
        scan(tmp_path / "gone")
    with pytest.raises(SourceError, match="not a folder"):
        scan(save_picture(tmp_path / "a.jpg"))


@pytest.mark.skipif(sys.platform != "linux", reason="others refuse such names")
def test_odd_names_give_clean_records(tmp_path):
    key = os.fsdecode(b"old\xe9\ndir/-red \xff#fox.jpg")
    save_picture(tmp_path / key)
    picture = read_all(tmp_path)[key]
    assert (picture.names, picture.group) == ("red fox old dir", "old dir")


def test_the_stamp_follows_the_file_its_sidecars_and_its_row(tmp_path):
    touch(tmp_path, "a.jpg", "b.jpg")
    history = [dict(listing[:2] for listing in scan(tmp_path).listings)]
    for name, text in [
        ("a.jpg", "pixels"),
        ("a.txt", "One"),
        ("a.txt", "Another"),
        ("pictures.csv", "file,caption\na.jpg,One"),
        ("pictures.csv", "file,caption\na.jpg,Two"),
    ]:
        (tmp_path / name).write_text(text)
        history.append(dict(listing[:2] for listing in scan(tmp_path).listings))
    assert len({stamps["a.jpg"] for stamps in history}) == len(history)
    assert len({stamps["b.jpg"] for stamps in history}) == 1


def test_precedence_field_by_field(tmp_path):
    save_picture(tmp_path / "a.jpg", xmp=xmp(dc_description="inside", dc_creator="NASA"))
    for name, data, caption in [
        ("a.jpg.json", b'{"description": "takeout"}', "takeout"),
        ("a.XMP", xmp(dc_description="lightroom"), "lightroom"),
        ("a.jpg.xmp", xmp(dc_description="darktable"), "darktable"),
        ("a.txt", "\ufefftext\r\n".encode("utf-16-le"), "text"),
        ("pictures.csv", b"file,caption,creator\na.jpg,row,", "row"),
    ]:
        (tmp_path / name).write_bytes(data)
        picture = read_all(tmp_path)["a.jpg"]
        assert (picture.caption, picture.creator) == (caption, "NASA")


def test_takeout_names(tmp_path):
    long = "x" * 50
    pairs = {
        "a.jpg": "a.jpg.supplemental-metadata.json",
        "a-edited.jpg": "a.jpg.supplemental-metadata.json",
        "a(1).jpg": "a.jpg.supplemental-metadata(1).json",
        "b(2).jpg": "b.jpg(2).json",
        "PXL_20230102_030405678.jpg": "PXL_20230102_030405678.jpg.supplemental-metada.json",
        f"{long}.jpg": f"{long[:46]}.json",
        f"{long}(1).jpg": f"{long[:46]}(1).json",
    }
    for name, sidecar in pairs.items():
        save_picture(tmp_path / name)
        record = {"description": f"In {sidecar}!", "photoTakenTime": {"timestamp": "86401"}}
        (tmp_path / sidecar).write_text(json.dumps({"title": name, **record}))
    assert {key: (p.caption, p.title, p.taken) for key, p in read_all(tmp_path).items()} == {
        name: (f"In {sidecar}!", "", "1970-01-02T00:00:01") for name, sidecar in pairs.items()
    }


def test_a_damaged_sidecar_is_named_and_its_picture_kept(tmp_path, caplog):
    save_picture(tmp_path / "a.jpg", xmp=xmp(dc_description="inside"))
    (tmp_path / "a.xmp").write_text("<x:xmpmeta")
    assert read_all(tmp_path)["a.jpg"].caption == "inside"
    assert "a.xmp" in caplog.text


@pytest.mark.parametrize(
    ("key", "words"),
    [
        ("Norway 2019/red_fox-in-snow02.jpg", "red fox in snow Norway"),
        ("export/web/GoldenGate.jpg", "Golden Gate"),
        ("spider%20web.jpg", "spider web"),
        ("猫.png", "猫"),
        ("DCIM/100CANON/IMG_0042.JPG", ""),
        ("pictures/0007bb5c7a2d8754.jpg", ""),
        ("New folder (2)/DSCN0010 copy.jpg", ""),
        ("3148811252_2fa9490a04_b.jpg", ""),
        ("ABCDEFAB-CAFE-4BAD-BEEF-0123456789AB.heic", ""),
        ("Screen Shot 2020-01-02 at 3.04.05 PM.png", ""),
        ("/home/someone/fox.jpg", "fox"),
    ],
)
def test_telling_words(key, words):
    assert telling_words(key) == words


def test_scanning_loads_no_heavy_module():
    code = (
        "import sys, pathlib; from limner.sources.local import scan\n"
        "print(len(scan(pathlib.Path(sys.argv[1])).listings), {'PIL', 'numpy'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", code, EXAMPLES / "pictures"], text=True)
    assert output == "84 set()\n"
