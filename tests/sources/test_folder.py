import json
import os
import pickle
import shutil
import subprocess
import sys

import pytest
from samples import EXAMPLES, read_all, save_picture, xmp

from limner.errors import PictureError, SourceError
from limner.sources.local import scan
from limner.sources.names import telling_words
from limner.sources.reading import read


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


def test_a_missing_source_and_a_file_of_another_kind_are_errors(tmp_path):
    with pytest.raises(SourceError, match="No such file"):
        scan(tmp_path / "gone")
    touch(tmp_path, "a.pdf")
    with pytest.raises(SourceError, match="not a folder"):
        scan(tmp_path / "a.pdf")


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


@pytest.mark.parametrize(
    ("name", "text", "why"),
    [
        ("a.jpg.json", '{"trashed": true}', "in the bin"),
        ("a.jpg.supplemental-metadata.json", '{"archived": true}', "hidden"),
        ("a.jpg.json", '{"inLockedFolder": true}', "hidden"),
        ("a.jpg.pp3", "[General]\nInTrash=true", "in the bin"),
        (".picasa.ini", "[a.jpg]\r\nhidden=yes\r\n[b.jpg]\r\nstar=yes", "hidden"),
        ("Photo Details-1.csv", "imgName,hidden,deleted\na.jpg,no,yes\nb.jpg,no,no", "in the bin"),
        ("pictures.csv", "file,rating\na.jpg,-1\nb.jpg,1", "rejected"),
        ("pictures.csv", "file,Do not use\na.jpg,\na.jpg,x\nb.jpg,no", "rejected"),
    ],
)
def test_marks_beside_a_picture(name, text, why, tmp_path):
    for picture in ("a.jpg", "b.jpg"):
        save_picture(tmp_path / picture, size=(16, 16))
    before = scan(tmp_path).listings[0].stamp
    (tmp_path / name).write_text(text)
    marked, other = scan(tmp_path).listings
    assert marked.stamp != before
    assert read(tmp_path, other)[0].width == 16
    with pytest.raises(PictureError, match=why):
        read(tmp_path, marked)


def test_bins_and_hidden_folders_are_left_out_unless_they_are_the_source(tmp_path):
    folders = ["Bin", "Papierkorb", "Locked Folder", "_Rejected", "Sent", "My.photoslibrary"]
    touch(tmp_path, "Archive/a.jpg", "Bin day/a.jpg", "Sent/.nomedia")
    touch(tmp_path, *(f"{folder}/a.jpg" for folder in folders))
    assert sorted(dict(scan(tmp_path).skipped)) == sorted(folders)
    (tmp_path / "pictures.csv").write_text("file\nBin/a.jpg")
    assert keys(scan(tmp_path)) == ["Archive/a.jpg", "Bin day/a.jpg"]
    assert keys(scan(tmp_path / "Bin")) == keys(scan(tmp_path / "Sent")) == ["a.jpg"]


@pytest.mark.parametrize("source", ["", "list.csv"])
def test_an_empty_folder_keeps_its_pictures_until_it_goes_too(source, tmp_path, caplog):
    known = ["a.jpg", "nas/b.jpg", "nas/2020/c.jpg", "old/d.jpg", "phone/e.jpg"]
    touch(tmp_path, "a.jpg", "nas/.DS_Store", "phone/.trashed-1-e.jpg")
    (tmp_path / "list.csv").write_text("\n".join(["file", *known]))
    first = scan(tmp_path / source)
    assert first.gone(known) == ["old/d.jpg", "phone/e.jpg"]
    assert "keeps its 2 pictures" in caplog.text
    shutil.rmtree(tmp_path / "nas")
    assert scan(tmp_path / source, first.fingerprint).gone(known) == sorted(known[1:])


def test_a_single_picture_with_its_sidecar_and_its_row(tmp_path):
    for name in ("a.JPG", "b.jpg"):
        save_picture(tmp_path / name)
    (tmp_path / "a.txt").write_text("A dog")
    (tmp_path / "pictures.csv").write_text("file,creator\na.JPG,NASA\nb.jpg,ESA\ngone.jpg,ESA")
    [(key, picture)] = read_all(tmp_path / "a.JPG").items()
    assert (key, picture.caption, picture.creator) == ("a.JPG", "A dog", "NASA")
    assert scan(tmp_path / "a.JPG").skipped == []
