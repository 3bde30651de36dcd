"""Definitions that a learner can read."""

import re

from limner.language import wordnet
from limner.language.rarity import rarity
from limner.language.terms import ENGLISH_STOP_WORDS, analyser, words
from limner.words.everyday import listed, rows_by_word

LONGEST = 16  # Words, beyond which a definition ends at its last whole clause.
SHORTEST = 5
HARD = 0.9  # The rarity of a word that a learner will not know.

_ASIDE = re.compile(r"\s*\([^()]*\)")
_ANY_OF = re.compile(
    r"^(?:any|one|either) (?:one )?of (?:(?:the|a|an|various|several|numerous|many|two|three|large"
    r" number of|number of|group of|class of|species of|breeds of|varieties of) )*"
)
_TAXON = re.compile(
    r",? (?:\w+ly )?(?:of|in|belonging to|constituting) (?:the |several |various )?(?:\w+ )?"
    r"(?:genus|genera|division|(?:sub|super)?(?:family|families|order|class)|phyl(?:um|a))"
    r"(?: (?:and |or )?[A-Z]\w+)+"
)
_CLAUSE = re.compile(
    r",| (?:and|or|but|that|which|who|with|having|usually|often|especially|typically|used) "
)
_HEAD_END = re.compile(r" (?:of|with|having|that|which|who|in|for|from|used|native|found)\b|$")


def plain_definition(sense: wordnet.Synset, word: str = "") -> str:
    return listed(sense, word).definition or simplified(sense)


def simplified(sense: wordnet.Synset) -> str:
    """WordNet's first clause, without asides, Latin names and hard adjectives."""
    text = _TAXON.sub("", _ASIDE.sub("", sense.definition)).strip(' :"')
    text = re.split(r"[;:]| e\.g\.", text)[0].strip(" ,") or sense.definition
    if sense.part_of_speech == wordnet.NOUN:
        text = _with_plain_head(_ANY_OF.sub("", text), sense)
    elif sense.part_of_speech == wordnet.VERB and not text.startswith("to "):
        text = f"to {text}"
    ends = [m.start() for m in _CLAUSE.finditer(text) if _can_end(text[: m.start()])]
    return text[: ends[-1]] if ends and len(text.split()) > LONGEST else text


def _can_end(text: str) -> bool:
    said = text.split()
    is_noun = said and wordnet.usual_part(said[-1].lower()) == wordnet.NOUN
    return bool(is_noun) and SHORTEST <= len(said) <= LONGEST and said[-1] not in ENGLISH_STOP_WORDS


def _with_plain_head(text: str, sense: wordnet.Synset) -> str:
    """ "Cultivated in temperate regions" says what a peach tree does, but not what it is."""
    end = next(_HEAD_END.finditer(text)).start()
    head, rest, kind = text[:end].split(), text[end:], _everyday_kind(sense)
    if not {"and", "or", "to"} & {*head}:
        head = [word for word in head[:-1] if not _is_hard_adjective(word)] + head[-1:]
    last = head[-1].lower() if head else ""
    if kind and wordnet.is_thing(sense) and last:
        if last == "member" or (_is_hard(last) and wordnet.lemmas(last)):
            head[-1] = kind
        elif _is_headless(head):
            head[:0] = [kind, "that"] if head[0].endswith("s") else [kind]
    if len(head) > 1 and head[0] in ("a", "an") and head[1] != text.split()[1]:
        head[0] = "an" if head[1][0] in "aeiou" else "a"
    return " ".join(head) + rest


def _is_headless(head: list[str]) -> bool:
    """Whether it opens as "lifts and moves", "similar to" or "cultivated in" do."""
    first, joined = head[0].lower(), head[1:2] in ([], ["to"])
    part = wordnet.usual_part(first)
    return part == wordnet.VERB if first.endswith("s") else joined and part != wordnet.NOUN


def _is_hard_adjective(word: str) -> bool:
    return word.islower() and not wordnet.lemmas(word) and "-" not in word and _is_hard(word)


def _is_hard(word: str) -> bool:
    parts = [part for part in words(word) if wordnet.lemma(part) not in rows_by_word()]
    return bool(rarity(analyser("en").stems(" ".join(parts))).max(initial=0) >= HARD)


def _everyday_kind(sense: wordnet.Synset) -> str:
    """The nearest everyday word for what it is a kind of."""
    while sense.hypernyms:
        sense = wordnet.synset(sense.hypernyms[0])
        if listed(sense).definition:
            return next(word for word in sense.words if word.lower() in rows_by_word())
    return ""
