import numpy as np
import pytest
import tiny_models as tiny
from samples import EXAMPLES, scene
from sentencepiece import SentencePieceProcessor

import limner
from limner.arrays import unit
from limner.encoders import architectures, models, pixels
from limner.encoders.runtime import Session
from limner.encoders.text import TextEncoder, text_encoder

SCENES = [np.asarray(scene(seed, (56, 56))) for seed in range(4)]


def cosines(ours, reference):
    return (ours * unit(np.array(reference))).sum(axis=-1)


def vision(checkpoint, tmp_path, *options):
    weights = architectures.Weights(checkpoint / "model.safetensors").under("vision_model")
    (tmp_path / "graph").write_bytes(architectures.siglip_vision(weights, tiny.HEADS, *options))
    return Session(tmp_path / "graph")


def test_the_float_picture_graph_is_exact_in_batches(tiny_checkpoint, tmp_path):
    ours = vision(tiny_checkpoint, tmp_path, False).run(pixels=np.stack(SCENES))
    reference = [tiny.reference_picture(tiny.siglip_weights(), each) for each in SCENES]
    assert cosines(ours, reference).min() > 0.99999


@pytest.mark.parametrize("merges", [(), (0, 30, 40, 20)])
def test_int8_and_token_merging_stay_close(tiny_checkpoint, tmp_path, merges):
    session = vision(tiny_checkpoint, tmp_path, True, merges)
    ours = np.vstack([session.run(pixels=each[None]) for each in SCENES])
    reference = [tiny.reference_picture(tiny.siglip_weights(), each) for each in SCENES]
    assert cosines(ours, reference).min() > 0.998
    assert (ours @ ours.T)[0, 1] < 0.99


@pytest.mark.parametrize(("quantised", "least"), [(False, 0.9999), (True, 0.995)])
def test_the_query_graph_matches(tiny_checkpoint, tiny_pixel_model, quantised, least):
    encoder = pixels.QueryEncoder(models.prepare(models.SIGLIP, quantised=quantised))
    ids = SentencePieceProcessor(str(tiny_checkpoint / "tokenizer.model")).encode("a brown dog")
    reference = tiny.reference_query(tiny.siglip_weights(), [*ids, 1])
    assert cosines(encoder.encode(["A Brown Dog"])[0], reference) > least


@pytest.mark.parametrize(("quantised", "least"), [(False, 0.9999), (True, 0.995)])
def test_the_sentence_graph_matches(tmp_path, monkeypatch, quantised, least):
    folder = tiny.save_checkpoint(tmp_path, tiny.bert_weights(), models.MULTILINGUAL.tokenizer)
    monkeypatch.setenv("LIMNER_MULTILINGUAL_MODEL", str(folder))
    encoder = TextEncoder(models.prepare(models.MULTILINGUAL, quantised=quantised))
    ids = SentencePieceProcessor(str(folder / models.MULTILINGUAL.tokenizer)).encode("a fox")
    reference = tiny.reference_sentence(tiny.bert_weights(), [0, *(n + 1 for n in ids), 2])
    assert cosines(encoder.encode_one("a fox"), reference) > least


def test_a_vector_does_not_depend_on_its_company():
    encoder = text_encoder("english")
    together = encoder.encode(["a puppy", "", "a young dog", "tax law " * 500, "odd \udc80 name"])
    assert np.array_equal(together[0], encoder.encode(["a puppy"])[0])
    assert not together[1].any()
    assert together[0] @ together[2] > 0.6 > 0.2 > together[0] @ together[3]


@pytest.mark.parametrize("junk", [False, True])
def test_a_bad_model_folder_is_explained(tmp_path, monkeypatch, junk):
    for name in models.SIGLIP.files if junk else ():
        (tmp_path / name).write_text("{}")
    monkeypatch.setenv("LIMNER_PIXEL_MODEL", str(tmp_path))
    with pytest.raises(limner.LimnerError, match="LIMNER_PIXEL_MODEL"):
        models.prepare(models.SIGLIP)


@pytest.mark.pixel_model
def test_the_real_model_finds_photos_without_words(real_models, tmp_path):
    photos = sorted((EXAMPLES / "pictures/photos").iterdir())
    (folder := tmp_path / "photos").mkdir()
    for n, photo in enumerate(photos):
        (folder / f"IMG_{n:04}.jpg").write_bytes(photo.read_bytes())
    library = limner.Library.of(folder)

    def name(picture):
        return photos[int(picture.path.stem[4:])].stem

    for query, expected in ("two dogs", "dogs"), ("una taza de café", "espresso"):
        assert name(library.search(query)[0].picture) == expected
    assert library.search("a football stadium") == []
    plan = limner.illustrate(EXAMPLES / "article.md", library, k=3)
    fitting = {"dandelions", "nuthatch", "stream", "mountain-path", "sunset", "autumn-ridge"}
    assert len(plan.placements) == 3
    assert {name(placement.picture) for placement in plan.placements} <= fitting
    assert all(placement.alt_missing for placement in plan.placements)
