"""A text and a new folder of photos: only those that it can use are read and looked at."""

import random
import shutil
import threading
from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from samples import EXAMPLES, exif, scene
from small_encoders import Colours

import limner
from limner.articles.roll import STEP, Roll
from limner.library.lazy import LazyLibrary
from limner.progress import asker

OUTINGS, SHOTS, RED = 24, 10, 7
POST = "# The red day\n\nWe walked past a red barn.\n\nA red boat lay on the red sand."
DATED = f"---\ndate: 2020-08-01\n---\n\n{POST}"  # Three days after the red outing.


def taken(outing, shot):
    return datetime(2020, 1, 1, 10) + timedelta(days=30 * outing, minutes=5 * shot)


def save(path, tint, time, **tags):
    image = Image.blend(scene(path.name, (64, 48)), Image.new("RGB", (64, 48), tint), 0.6)
    image.save(path, exif=exif(DateTimeOriginal=f"{time:%Y:%m:%d %H:%M:%S}", **tags))


def make_roll(folder, times=taken):
    """Each outing has a tint of its own, and one is red."""
    folder.mkdir()
    for outing in range(OUTINGS):
        tint = (255, 0, 0) if outing == RED else (0, *random.Random(outing).randbytes(2))
        for shot in range(SHOTS):
            save(folder / f"o{outing}s{shot}.jpg", tint, times(outing, shot))
    return folder


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return make_roll(tmp_path_factory.mktemp("roll") / "photos")


@pytest.fixture
def folder(made, tmp_path):
    return shutil.copytree(made, tmp_path / "photos")


def illustrate(text, library, **options):
    plan = limner.illustrate(limner.Text(text, "md"), library, draft_alt=False, **options)
    return sorted(each.picture.path.stem for each in plan.placements), plan


def lazily(text, folder, **options):
    """The pictures' names, the plan, and how many photos were encoded for it."""
    library = LazyLibrary(folder, picture_encoder=(encoder := Colours()))
    return *illustrate(text, library, **options), encoder.seen


def test_a_dated_post_looks_at_its_own_days_and_says_what_is_left(folder):
    names, plan, seen = lazily(DATED, folder, k=2)
    assert seen == SHOTS
    [note] = [each for each in plan.notes if each.code == "not-all-looked-at"]
    assert note.startswith("230 of 240 photos were not looked at")
    assert lazily(DATED, folder, k=2)[::2] == (names, 0)

    whole = limner.Library.of(folder, picture_encoder=(encoder := Colours()))
    assert (len(whole), encoder.seen) == (240, 230)
    assert len(names) == 2
    assert illustrate(DATED, whole, k=2)[0] == names
    assert not lazily(DATED, folder, k=2)[1].notes[1:]


@pytest.mark.parametrize("date", ["", "---\ndate: 2021-02-26\n---\n\n"])
def test_a_sample_finds_the_outing_where_the_date_does_not(folder, date):
    names, _, seen = lazily(date + POST, folder, k=2)
    assert [name[:3] for name in names] == [f"o{RED}s"] * 2
    assert OUTINGS * SHOTS / STEP < seen < OUTINGS * SHOTS * 2 / 3


def test_all_are_looked_at_if_their_times_mean_nothing(tmp_path):
    times = [taken(outing, shot) for outing in range(OUTINGS) for shot in range(SHOTS)]
    random.Random(0).shuffle(times)
    _, plan, seen = lazily(POST, make_roll(tmp_path / "photos", lambda *_: times.pop()), k=2)
    assert seen == OUTINGS * SHOTS
    assert "not-all-looked-at" not in [each.code for each in plan.notes]


def test_placing_all_of_a_selection_looks_at_no_other(folder, caplog):
    filters = limner.Filters(only_pictures=["o3s1.jpg", "o9s2"])
    assert lazily(POST, folder, all_pictures=True, filters=filters)[::2] == (["o3s1", "o9s2"], 2)
    filters = limner.Filters(since="2020-07", until="2020-07")
    names, _, seen = lazily(POST, folder, all_pictures=True, filters=filters)
    assert {name[:3] for name in names} == {f"o{RED}s"}
    assert seen == SHOTS
    assert not caplog.text


def test_a_copy_of_an_excluded_photo_is_left_out_though_that_photo_is_of_another_day(folder):
    [best] = lazily(DATED, folder, k=1)[0]
    (folder / "private").mkdir()
    with Image.open(folder / f"{best}.jpg") as image:
        image.save(folder / "private/copy.jpg", exif=exif(DateTimeOriginal="2001:01:01 09:00:00"))
    names, *_ = lazily(DATED, folder, k=1, filters=limner.Filters(exclude_folders=["private"]))
    assert len(names) == 1
    assert names != [best]


def test_a_wish_and_a_caption_reach_photos_of_other_days(folder):
    save(folder / "old.jpg", (9, 9, 9), taken(0, 30), ImageDescription="A tractor in a muddy field")
    wishes = "\n\n<!-- picture: o20s3.jpg -->\n\nMore.\n\n<!-- picture: a tractor in a field -->"
    names, _, seen = lazily(DATED + wishes, folder, k=3)
    assert {"o20s3", "old"} < set(names)
    assert seen < OUTINGS * SHOTS / 2


def test_a_folder_that_was_rearranged_is_neither_refused_nor_encoded_again(folder):
    names, *_ = lazily(DATED, folder, k=2)
    (folder / "2020").mkdir()
    for path in list(folder.glob("*.jpg")):
        path.move_into(folder / "2020")
    assert lazily(DATED, folder, k=2)[::2] == (names, 0)


@pytest.mark.parametrize("damage", [b"", b"[1]", b'{"o1s1.jpg": ["", {"width": "x"}]}'])
def test_damaged_notes_on_the_headers_are_made_again(folder, damage):
    library = LazyLibrary(folder, picture_encoder=Colours())
    (library.directory / "headers.json").write_bytes(damage)
    assert lazily(DATED, folder, k=2)[2] == SHOTS


def test_without_consent_nothing_is_fetched_and_the_user_is_asked_once(folder, caplog):
    questions, encoder = [], Colours(download="1 GB")
    token = asker.set(lambda question: questions.append(question) or False)
    library = LazyLibrary(folder, picture_encoder=encoder)
    asker.reset(token)
    assert (len(questions), encoder.loads, len(library), len(library.waiting)) == (1, 0, 240, 0)
    assert "240 pictures without a caption" in questions[0]
    assert caplog.text.count("until the picture model") == 1


def test_the_folder_is_read_while_the_model_is_fetched(folder, tmp_path):
    class Slow(Colours):
        """Its download ends only once the files have been read."""

        def load(self):
            while threading.current_thread().daemon and len(library) < OUTINGS * SHOTS:
                threading.Event().wait(0.01)
            self.daemons.append(threading.current_thread().daemon)

    encoder, encoder.daemons = Slow(download="1 GB"), []
    library = limner.Library(tmp_path / "library", picture_encoder=encoder)
    assert library.add(folder).looked_at == OUTINGS * SHOTS
    assert True in encoder.daemons


def test_indexing_can_be_searched_newest_first_before_the_rest_is_read(folder, tmp_path):
    class Stopping(Colours):
        def encode_pictures(self, images):
            if self.seen >= 30:
                raise KeyboardInterrupt
            return super().encode_pictures(images)

    library = limner.Library(tmp_path / "library", picture_encoder=Stopping())
    with pytest.raises(KeyboardInterrupt):
        library.add(folder)
    collection = library.collection()
    seen = [e.picture.taken for e in collection.entries(collection.ids) if e.pixels is not None]
    assert len(library) < 100
    assert len(seen) >= 10
    assert min(seen) >= taken(OUTINGS - 4, 0).isoformat()


def test_a_deleted_photo_leaves_before_new_ones_are_looked_at(folder, tmp_path):
    class Stopping(Colours):
        def encode_pictures(self, images):
            raise KeyboardInterrupt

    library = limner.Library(tmp_path / "library", picture_encoder=Colours())
    library.add(folder)
    (folder / "o1s1.jpg").unlink()
    save(folder / "new.jpg", (9, 9, 9), taken(0, 30))
    with pytest.raises(KeyboardInterrupt):
        limner.Library(library.directory, picture_encoder=Stopping()).add(folder)
    with pytest.raises(limner.LimnerError, match="No picture in the library"):
        library.find("o1s1.jpg")


@pytest.mark.parametrize("size", [(90, 60), (700, 500), (2000, 3000)])
@pytest.mark.parametrize(("suffix", "turn"), [("jpg", 1), ("jpg", 6), ("png", 8), ("webp", 1)])
def test_pixels_that_are_kept_from_reading_are_those_of_a_second_decoding(
    tmp_path, size, suffix, turn
):
    from limner.pictures.decoding import open_picture
    from limner.pictures.signature import decode_small

    scene(1, size).save(path := tmp_path / f"a.{suffix}", exif=exif(Orientation=turn))
    kept = decode_small(path.read_bytes()).covering(224)
    assert kept or (suffix, size) == ("jpg", (700, 500))  # Decoded at an eighth, so too small.
    assert not kept or np.array_equal(kept, open_picture(path, 224))


@given(st.lists(st.sampled_from([1, 60, 600, 10**6]), min_size=1, max_size=60))
def test_every_moment_is_within_reach_of_a_sampled_one(pauses):
    times = [datetime(2020, 1, 1, 9) + timedelta(seconds=int(s)) for s in np.cumsum(pauses)]
    photos = [
        limner.Picture(path=EXAMPLES / f"p{n}x{n}.jpg", taken=time.isoformat())
        for n, time in enumerate(times)
    ]
    roll = Roll(photos[::-1])
    sample = roll.sample(np.ones(len(photos), bool))
    opens_moment = np.array([True, *(pause > 1 for pause in pauses[1:])])
    assert roll.photos == photos
    assert not (sample & ~opens_moment).any()
    assert roll.around(roll.photos_at(sample))[opens_moment].all()


def test_the_command_and_a_path_in_python_need_no_library(command, tmp_path):
    pictures, out = EXAMPLES / "pictures", tmp_path / "out.md"
    assert command("illustrate", EXAMPLES / "article.md", "--pictures", pictures, "-o", out).out
    plan = limner.illustrate(EXAMPLES / "article.md", pictures)
    assert plan.placements
    assert all(each.picture.id in out.read_text() for each in plan.placements)
