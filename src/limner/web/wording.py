"""Notices in the page's terms: its controls for remedies, and files by their names alone."""

from collections.abc import Iterable

from limner.notices import Remedy, Wording
from limner.web.problems import printable

REMEDIES = {
    Remedy.FILL: "“Weak matches” adds them all the same.",
    Remedy.MORE_PICTURES: "A larger number in “Pictures” adds more.",
    Remedy.LOOK: "“Look at them”, in the library, makes them searchable.",
    Remedy.ADD_PICTURES: "Add a folder, or switch on an online source.",
    Remedy.REFRESH: "Refresh its folder in the library.",
    Remedy.SEE_INFO: "The library lists them under each folder.",
    Remedy.FORGET_SOURCE: "Connect its disk, or forget the folder.",
}
_worded = Wording(REMEDIES, local=False)


def for_client(messages: Iterable[object]) -> list[str]:
    return [printable(_worded(message)) for message in messages]
