"""What the headings of a word list's table say of its columns."""

import re
from functools import cache
from typing import NamedTuple

from limner.language import wordnet
from limner.language.terms import fold, words

_ENGLISH = "english|englisch|anglais|ingles|inglese|engels|angielski|англиискии|英語|英语|en"
_WORD = (
    r"((english|spelling|vocab\w*|key|new|target) ?)?(words?|terms?)( list)?|vocab\w*|front"
    r"|wort|worter|vokabel|mots?|palabras?|parola|palavra|слово"
)
_HINT = r"senses?|hints?|part of speech|pos|word class"
_DEFINITION = r"definitions?|meanings?|explanations?|descriptions?|back|bedeutung|significado"
_TRANSLATION = (
    r"(\w+ )?translations?|ubersetzung|traduction|traduccion|traduzione|traducao|перевод|mandarin"
    # What languages call themselves, and their neighbours.
    r"|deutsch|francais|espanol|castellano|italiano|portugues|nederlands|polski|svenska|norsk|dansk"
    r"|suomi|magyar|cestina|slovencina|romana|turkce|catala|cymraeg|gaeilge|hrvatski|ελληνικα"
    r"|русскии|украінська|العربية|فارسی|עברית|हिन्दी"
    r"|中文|日本語|한국어|tieng viet|bahasa \w+|kiswahili"
    r"|\w+(osisch|anisch|enisch|ussisch|urkisch)|latein|allemand|espagnol|aleman|frances"
)
_NUMBER = r"|no|nr|n|number|id|num"


class Columns(NamedTuple):
    word: int
    hint: int | None
    texts: list[int]  # Translations, and then definitions.
    unread: list[int]


def columns_of(row: list[str]) -> Columns | None:
    """None if this is no row of headings."""
    names = [" ".join(re.findall(r"[^\s.#:()_/-]+", fold(cell[:40].lower()))) for cell in row[:50]]

    def matching(pattern: str) -> list[int]:
        return [n for n, name in enumerate(names) if re.fullmatch(fold(pattern), name)]

    languages = sorted(
        {*matching(_TRANSLATION), *(n for n, name in enumerate(names) if _is_language(name))}
    )
    definitions, hints = matching(_DEFINITION), matching(_HINT)
    found = matching(_WORD) + matching(_ENGLISH)
    is_all_headings = len({*languages, *definitions, *matching(_NUMBER)}) == len(names)
    if not found and is_all_headings and len(languages + definitions) == 2:
        found = languages
    if not found:
        return None
    word = found[0]
    texts = [n for n in dict.fromkeys(found + languages + definitions) if n != word]
    unread = [
        n for n in range(len(names)) if n not in {word, *texts, *hints[:1], *matching(_NUMBER)}
    ]
    if (
        len(unread) == 1
        and not texts
        and row[unread[0]][:1].isupper()
        and not _is_common(names[unread[0]])
    ):
        texts, unread = unread, []  # A language that is not listed here.
    return Columns(word, next(iter(hints), None), texts, unread)


def _is_language(name: str) -> bool:
    senses = wordnet.senses(name.removesuffix(" word"))
    return any(_language() in wordnet.ancestors(sense.id) for sense in senses) and not _is_common(
        name
    )


def _is_common(name: str) -> bool:
    """Whether it is a noun that is written small and is in use, unlike "Polish" or "Thai"."""
    entry = wordnet.look_up(wordnet.lemma(" ".join(words(name))))
    counts = zip(map(wordnet.synset, entry.senses), entry.uses, strict=True)
    return any(uses > 2 and sense.words[0].islower() for sense, uses in counts)


@cache
def _language() -> int:
    return wordnet.named("natural language.n1").id
