"""Where each paragraph of a text is in a later version of it."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from limner.language.terms import words

ALIKE = 0.4  # The share of words that a paragraph keeps, at least, through an edit.


def place_of_sentence(sentence: str, place: int, paragraphs: Sequence[str]) -> int:
    """The paragraph that has it, or most of it. Failing that, `place` as far as it can stay."""
    having = [number for number, text in enumerate(paragraphs, 1) if sentence and sentence in text]
    if not place or having:
        return place and min(having, key=lambda number: abs(number - place))
    return (sentence and places_after_edit([sentence], paragraphs)[1]) or min(
        place, len(paragraphs)
    )


def places_after_edit(old: Sequence[str], new: Sequence[str]) -> list[int]:
    """For each old place, the new one. A deleted paragraph's is that of the one before it."""
    found: dict[int, int] = {0: 0}
    for block in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
        found |= {block.a + n: block.b + n for n in range(1, block.size + 1)}
    unchanged = set(found.values())
    changed = {n: set(words(text)) for n, text in enumerate(new, 1) if n not in unchanged}
    places = [0]
    for number, text in enumerate(old, 1):
        if number not in found:  # Reworded, moved, split or joined to another.
            own = set(words(text))
            shares = {
                n: len(own & other) / (min(len(own), len(other)) + 1)
                for n, other in changed.items()
            }
            best = max(shares, key=lambda n: (shares[n], -abs(n - places[-1] - 1)), default=0)
            # A paragraph rewritten from scratch still stands between the same neighbours.
            rewritten = (
                places[-1] + 1 in changed and found.get(number + 1, len(new) + 1) == places[-1] + 2
            )
            found[number] = best if shares.get(best, 0) >= ALIKE else places[-1] + rewritten
        places.append(found[number])
    return places
