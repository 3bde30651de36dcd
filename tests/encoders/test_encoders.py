import numpy as np
import pytest
import tiny_models as tiny
from samples import EXAMPLES, scene
from sentencepiece import SentencePieceProcessor

import limner
from limner.arrays import unit
from limner.encoders import architectures
from limner.encoders.minilm import MULTILINGUAL, MiniLM
from limner.encoders.models import Model
from limner.encoders.runtime import Session
from limner.encoders.siglip import SIGLIP, SigLIP

PIECES = "sentencepiece.bpe.model"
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
    encoder = SigLIP(quantised=quantised)
    ids = SentencePieceProcessor(str(tiny_checkpoint / "tokenizer.model")).encode("a brown dog")
    reference = tiny.reference_query(tiny.siglip_weights(), [*ids, 1])
    assert cosines(encoder.encode(["A Brown Dog"])[0], reference) > least


@pytest.mark.parametrize(("quantised", "least"), [(False, 0.9999), (True, 0.995)])
def test_the_sentence_graph_matches(tmp_path, monkeypatch, quantised, least):
    folder = tiny.save_checkpoint(tmp_path, tiny.bert_weights(), PIECES)
    monkeypatch.setenv("LIMNER_MULTILINGUAL_MODEL", str(folder))
    encoder = MiniLM(MULTILINGUAL, quantised=quantised)
    ids = SentencePieceProcessor(str(folder / PIECES)).encode("a fox")
    reference = tiny.reference_sentence(tiny.bert_weights(), [0, *(n + 1 for n in ids), 2])
    assert cosines(encoder.encode(["a fox"])[0], reference) > least


def test_a_vector_does_not_depend_on_its_company():
    encoder = MiniLM()
    together = encoder.encode(["a puppy", "", "a young dog", "tax law " * 500, "odd \udc80 name"])
    assert np.array_equal(together[0], encoder.encode(["a puppy"])[0])
    assert not together[1].any()
    assert together[0] @ together[2] > 0.6 > 0.2 > together[0] @ together[3]


@pytest.mark.parametrize("junk", [False, True])
def test_a_bad_model_folder_is_explained(tmp_path, monkeypatch, junk):
    for name in SIGLIP.files if junk else ():
        (tmp_path / name).write_text("{}")
    monkeypatch.setenv("LIMNER_PIXEL_MODEL", str(tmp_path))
    with pytest.raises(limner.LimnerError, match="LIMNER_PIXEL_MODEL"):
        SigLIP().load()


def test_a_models_fingerprint_follows_its_weights(tmp_path, monkeypatch):
    fingerprints = [MiniLM(MULTILINGUAL).fingerprint]
    monkeypatch.setenv("LIMNER_MULTILINGUAL_MODEL", str(tmp_path))
    for width in 32, 48:
        tiny.save_checkpoint(tmp_path, tiny.bert_weights(width), PIECES)
        encoder = MiniLM(MULTILINGUAL)
        assert encoder.width == width
        fingerprints.append(encoder.fingerprint)
    assert len(set(fingerprints)) == 3


@pytest.mark.parametrize("name", ["text.onnx", "tokens.npy", PIECES, "checksums.json"])
def test_a_damaged_model_is_built_again(tmp_path, monkeypatch, name):
    source = tiny.save_checkpoint(tmp_path / "source", tiny.bert_weights(32), PIECES)
    monkeypatch.setenv("LIMNER_MULTILINGUAL_MODEL", str(source))
    monkeypatch.setenv("LIMNER_MODELS", str(tmp_path / "models"))
    file = Model(MULTILINGUAL).prepare() / name
    whole = file.read_bytes()
    for damaged in whole[:20], whole[:20].ljust(len(whole), b"\0"):
        file.write_bytes(damaged)
        assert Model(MULTILINGUAL).prepare() == file.parent
        assert file.read_bytes()[:60] == whole[:60]


@pytest.mark.pixel_model
def test_the_multilingual_model_has_its_known_similarities(real_models):
    """As transformers gives them, in float32 with mean pooling."""
    texts = [
        "A man is fishing at a lake.",
        "Ein Mann angelt an einem See.",
        "Una estatua de un ángel.",
        "猫が庭で眠る",
        "The cat sleeps in the garden.",
    ]
    vectors = MiniLM(MULTILINGUAL).encode(texts)
    cosines = [vectors[a] @ vectors[b] for a, b in [(0, 1), (0, 2), (3, 4), (1, 4)]]
    assert cosines == pytest.approx([0.964, -0.032, 0.985, -0.076], abs=0.03)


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
    plan = limner.illustrate(EXAMPLES / "article.md", library, k=3, draft_alt=False)
    fitting = {"dandelions", "nuthatch", "stream", "mountain-path", "sunset", "autumn-ridge"}
    assert len(plan.placements) == 3
    assert {name(placement.picture) for placement in plan.placements} <= fitting
    assert all(placement.alt_missing for placement in plan.placements)
