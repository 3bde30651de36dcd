"""The form of every draft: one sentence, of a length that screen readers take in one breath."""

import re
from itertools import accumulate

from limner.describing.phrases import phrases

LONGEST = 125  # Characters.
_STOPS = ".!?。！？؟।"


def as_sentence(text: str, language: str = "en") -> str:
    """A longer one ends with the last phrase that fits, or failing that the last word."""
    text = text.strip(" ,;:")
    if not any(character.isalpha() for character in text):
        return ""
    stop = "。" if language in ("ja", "zh") else "."
    text = text[0].upper() + text[1:]
    whole = text if text.rstrip("\"'”»")[-1] in _STOPS else text + stop
    if len(whole) <= LONGEST:
        return whole
    parts = phrases(text) if language == "en" else re.split(r"(?=[,;،、，])", text)
    fitting = [cut for cut in accumulate(parts) if len(cut) < LONGEST and cut.count('"') % 2 == 0]
    if fitting and len(fitting[-1]) > LONGEST // 5:
        return fitting[-1] + stop
    return text[: LONGEST - 1].rsplit(" ", 1)[0].rstrip(" ,;:") + "…"
