import re
import shutil
import subprocess

import pytest

import limner
from limner.words.wordlist import parse_words

pytestmark = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
WORDS = "owl - сова\nrun\nhappy\nfreedom - Freiheit\nbus\nrain\ncat\ndog\nsun\napple"


def pages(pdf):
    text = subprocess.run(
        ["pdftotext", "-layout", "-", "-"], input=pdf, capture_output=True, check=True
    )
    return text.stdout.decode().split("\f")[:-1]


@pytest.fixture(scope="module")
def book():
    return limner.explain_all(parse_words(WORDS), title="Week <3>")


def test_nine_cards_fit_a_page_with_their_credits(book):
    first, second = pages(book.to_bytes(".pdf"))
    assert all(
        text in first for text in ("owl", "сова", "freedom", "Freiheit", "OpenMoji", "by-sa")
    )
    assert "apple" in second


def test_the_key_solves_the_worksheet(book):
    *sheets, key = pages(book.to_bytes(".pdf", worksheet=True))
    letters = {
        w: letter
        for page in sheets
        for letter, w in re.findall(r"\b([A-H]) +([a-z]+)$", page, re.M)
    }
    answers = re.findall(r"(\d+) – ([A-H]) +(\w+)", key)
    assert [word for *_, word in answers] == [each.word for each in book.collages]
    assert {word: letter for _, letter, word in answers} == letters
    assert "Owl" not in sheets[0]
    assert "OpenMoji" in key
