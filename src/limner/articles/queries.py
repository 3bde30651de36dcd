"""What to ask an online service about an article: a few names and noun phrases, and no more.

The services match every word of a query, and allow few queries. So each query is about one telling
word: the phrase that the text has it in, or the bare word if that finds too little.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Sized
from dataclasses import dataclass, field

import numpy as np

from limner.arrays import Floats, sigmoid, top
from limner.articles.article import Article
from limner.encoders.protocols import TextEncoder
from limner.errors import ModelError
from limner.language.rarity import rarity
from limner.language.terms import analyser, words

FEW = 5  # A search with fewer results is broadened.
_CANDIDATES = 60  # Words whose meaning is worked out, for every dozen searches.
_PARAGRAPHS = 60  # The most whose meaning is worked out.
_OVERLAP = 0.3  # What a word loses when it stands only in the sentences of one already chosen.

# Addresses, handles, paths and anything with a digit may be private, and show nothing.
_NEVER_SENT = re.compile(r"(?<!\S)(?=\S*?(?:[@/\\_=\d]|\w\.\w))\S+")
_TOKEN = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f\u0900-\u0963\u0981-\u0dff])*|[^\s-]")
_BEFORE_NOUN = frozenset(words("a an the of in on at by from with its their his her these"))
_NOT_NOUN = re.compile(r"..(ly|[^e]ed|ful|ous|ive|able|ible|ize[sd]?)$")

# The log-odds that a search for a word finds a picture which the article's editor used.
# Fitted on the training articles by `benchmarks/online.py --fit --sample 200`.
WEIGHTS = {
    "bias": -5.49,
    "count": 1.32,
    "rarity": 1.99,
    "acronym": -0.43,
    "spread": -0.31,
    "name": 0.3,
    "in heading": 0.63,
    "ends a phrase": -0.35,
    "after an article": 0.31,
    "not a noun": -0.14,
    "meaning": 0.95,
}


@dataclass
class Subject:
    """A word of the article, and how the article uses it."""

    stem: str
    forms: Counter[str] = field(default_factory=Counter)
    phrases: Counter[str] = field(default_factory=Counter)
    sentences: set[int] = field(default_factory=set)
    uses: Counter[str] = field(default_factory=Counter)

    @property
    def word(self) -> str:
        return self.forms.most_common(1)[0][0]

    @property
    def phrase(self) -> str:
        """The name or pair of words that it usually stands in, if there is one."""
        phrase, count = (self.phrases.most_common(1) or [("", 0)])[0]
        return phrase if count >= max(2, self.forms.total() / 4) else self.word


def budget(article: Article, k: int) -> int:
    """The most searches that each service is asked."""
    return min(max(12, 2 * k + 2), 40, 3 + 3 * len(article.paragraphs)) if k else 0


def search_for(
    article: Article,
    k: int,
    encoder: TextEncoder,
    search: Callable[[str], Sized],
    may_send: Callable[[str], bool],
) -> None:
    """Spend the budget on the article's subjects, best first."""
    most = budget(article, k)
    sent: set[str] = set()
    promise = 0  # The phrases that found enough, less those that did not.
    for subject in ranked_subjects(article, encoder, most) if most else ():
        # Where phrases keep finding little, as in a small archive, they only waste the budget.
        narrow = [subject.phrase] if promise >= 0 and may_send(subject.phrase) else []
        for query in dict.fromkeys([*narrow, subject.word]):
            if len(sent) == most:
                return
            if query.casefold() in sent or not may_send(query):
                break
            sent.add(query.casefold())
            enough = len(search(query)) >= FEW
            if query != subject.word:
                promise += 1 if enough else -1
            if enough:
                break


def ranked_subjects(article: Article, encoder: TextEncoder, n: int) -> Iterator[Subject]:
    """The likeliest first, but each about other sentences than those before."""
    subjects, signals = described_subjects(article, encoder, n)
    worth = sigmoid(sum((WEIGHTS[name] * signals[name] for name in WEIGHTS), np.zeros(1)))
    for _ in subjects:
        best = subjects[chosen := int(worth.argmax())]
        yield best
        shared = [len(each.sentences & best.sentences) / len(each.sentences) for each in subjects]
        worth = worth * (1 - _OVERLAP * np.array(shared))
        worth[chosen] = -1


def described_subjects(
    article: Article, encoder: TextEncoder, n: int
) -> tuple[list[Subject], dict[str, Floats]]:
    """The words worth considering for `n` searches, with a value of each signal for each."""
    subjects = _subjects(article)
    signals = _word_signals(article, subjects)
    rough = sum((WEIGHTS[name] * signal for name, signal in signals.items()), np.zeros(1))
    kept = top(rough, _CANDIDATES * max(1, n // 12)) if subjects else np.zeros(0, int)
    subjects = [subjects[index] for index in kept]
    signals = {name: signal[kept] for name, signal in signals.items()}
    return subjects, signals | {"meaning": _nearness(article, subjects, encoder)}


def _subjects(article: Article) -> list[Subject]:
    language = analyser(article.language)
    found: dict[str, Subject] = {}
    for number, sentence in enumerate(article.sentences):
        tokens = ["", *_TOKEN.findall(_NEVER_SENT.sub(".", sentence)), ""]
        content = [2 < len(t) <= 30 and t.lower() not in language.stop_words for t in tokens]
        for at in (at for at, is_content in enumerate(content) if is_content):
            token, lower = tokens[at], tokens[at].lower()
            subject = found.setdefault(stem := language.stem(lower), Subject(stem))
            is_name = at > 1 and token[0].isupper()
            subject.forms[token if is_name else lower] += 1
            subject.sentences.add(number)
            subject.uses["name"] += is_name
            subject.uses["ends a phrase"] += not content[at + 1]
            subject.uses["after an article"] += tokens[at - 1].lower() in _BEFORE_NOUN
            for first in (at - 1, at):
                if content[first] and content[first + 1]:
                    pair = tokens[first], tokens[first + 1]
                    if pair[1][0].isupper() and pair[0][0].isupper():
                        subject.phrases[" ".join(pair)] += 2  # A name counts even once.
                    elif not _NOT_NOUN.search(pair[1]):
                        subject.phrases[" ".join(pair).lower()] += 1
    return list(found.values())


def _word_signals(article: Article, subjects: Sequence[Subject]) -> dict[str, Floats]:
    stems = analyser(article.language).stems
    headings = set(stems(" ".join({p.heading or article.title for p in article.paragraphs})))
    counts = np.array([subject.forms.total() for subject in subjects], float)
    spread = [len(set(article.places[list(subject.sentences)])) for subject in subjects]
    signals = {
        "bias": np.ones(len(subjects)),
        "count": np.log(counts),
        "rarity": rarity([subject.stem for subject in subjects]),
        "acronym": np.array(
            [subject.word[1:] != subject.word[1:].lower() for subject in subjects], float
        ),
        "spread": np.log(spread),
        "in heading": np.array([subject.stem in headings for subject in subjects], float),
        "not a noun": np.array([bool(_NOT_NOUN.search(each.word)) for each in subjects], float),
    }
    for use in ("name", "ends a phrase", "after an article"):
        signals[use] = np.array([subject.uses[use] for subject in subjects]) / (counts + 0.5)
    return signals


def _nearness(article: Article, subjects: Sequence[Subject], encoder: TextEncoder) -> Floats:
    """How near each word's meaning is to that of the nearest paragraph."""
    try:
        encoder.load()
    except ModelError:  # The ranking says so.
        return np.zeros(len(subjects))
    sample = article.paragraphs[:: 1 + len(article.paragraphs) // _PARAGRAPHS]
    paragraphs = encoder.encode([paragraph.text[:400] for paragraph in sample])
    cosines = encoder.encode([subject.word for subject in subjects]) @ paragraphs.T
    return np.asarray(cosines.max(axis=1, initial=0))
