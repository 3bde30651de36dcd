"""The graphs against a plain reading of the same weights, and the real model on real photos."""

import numpy as np
import pytest
from describing.tiny_smolvlm import (
    WORDS,
    reference_log_chances,
    reference_picture_tokens,
    smolvlm_weights,
)
from samples import EXAMPLES, scene

import limner
from limner.arrays import unit
from limner.describing.graphs import rotated
from limner.describing.smolvlm import BEAMS, BEFORE_PICTURE, SMOLVLM, SmolVLM
from limner.encoders.models import Model

WEIGHTS = smolvlm_weights()
TABLE = WEIGHTS["model.text_model.embed_tokens.weight"]


def built(quantised):
    return SmolVLM(Model(SMOLVLM).prepare(quantised=quantised))


@pytest.mark.parametrize(("quantised", "least"), [(False, 0.9999), (True, 0.97)])
def test_each_block_of_a_picture_becomes_its_token(tiny_describer, quantised, least):
    """In int8 patches are merged, so this also shows that each finds its way back."""
    model, image = built(quantised), scene(3, (56, 56))
    expected = rotated(reference_picture_tokens(WEIGHTS, np.asarray(image)))
    found = model.prompt(image)[len(model.embed(BEFORE_PICTURE)) :][: len(expected)]
    assert (unit(found) * unit(expected)).sum(axis=1).min() > least


@pytest.mark.parametrize(("quantised", "error"), [(False, 0.005), (True, 0.15)])
def test_drafts_that_share_a_cache_get_the_chances_of_their_own(tiny_describer, quantised, error):
    prompt = np.random.default_rng(1).normal(size=(9, TABLE.shape[1])).astype(np.float32)
    answers = built(quantised).answers(rotated(prompt), lambda _: False)
    assert len(set(answers)) > 1
    for pieces, log_chances in answers:
        ids = [WORDS.index(piece) for piece in pieces]
        expected = reference_log_chances(WEIGHTS, np.vstack([prompt, TABLE[ids]]))[8:-1]
        assert log_chances == pytest.approx(expected[range(len(ids)), ids], abs=error)


@pytest.mark.parametrize("seed", range(5))
def test_a_draft_that_strays_makes_room_for_another(tiny_describer, seed):
    model = built(True)
    answers = model.answers(model.prompt(scene(seed)), lambda answer: " Paris" in answer.pieces)
    assert 0 < sum(" Paris" not in answer.pieces for answer in answers) <= BEAMS
    for pieces, _ in answers:
        assert pieces[0] in (" A", " Two")
        assert " Paris" not in pieces[:-1]


@pytest.mark.pixel_model
@pytest.mark.parametrize(
    ("name", "said", "unsaid"), [("espresso", "coffee", "tea"), ("drum", "bean bag", "person")]
)
def test_the_real_model_says_what_is_there(real_models, name, said, unsaid):
    draft = limner.describe(EXAMPLES / f"pictures/photos/{name}.jpg")
    assert said in draft
    assert unsaid not in draft
