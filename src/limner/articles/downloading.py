"""Fetching the online pictures that a method chose, and choosing again when one cannot be had."""

import time
from collections.abc import Callable
from dataclasses import replace

from limner.articles.proposal import Choice, Proposal, Request
from limner.errors import PictureError
from limner.library.entry import copies_among
from limner.parallel import in_threads

ROUNDS = 6
PATIENCE = 60  # Seconds, after which what has been fetched must do.


def with_files(
    request: Request, propose: Callable[[Request], Proposal], unfiltered: bool
) -> Proposal:
    """A proposal whose chosen pictures all have files. Their rivals are not fetched."""
    started = time.monotonic()
    for _ in range(ROUNDS):
        taken = request.taken
        trial = replace(taken, places=[*taken.places], entries=[*taken.entries])
        proposal = propose(replace(request, taken=trial))
        chosen = (choice.options[0].entry.picture for choice in proposal.choices)
        if not any(picture.service and not picture.path for picture in chosen):
            request.taken = trial
            return proposal
        choices, lost = _fetch(proposal.choices, request, unfiltered)
        if not lost or time.monotonic() - started > PATIENCE:
            break
        request.collection = request.collection.without(lost)
    for choice in choices:
        request.taken.add(choice.paragraph, choice.options[0].entry)
    return proposal._replace(choices=choices)


def _fetch(
    choices: list[Choice], request: Request, unfiltered: bool
) -> tuple[list[Choice], list[int]]:
    """The choices that stand, and the ids of the pictures that must be replaced."""
    from limner.library.fetching import fetched, look_at

    def with_file(choice: Choice) -> Choice | PictureError:
        chosen, *rivals = choice.options
        if chosen.entry.picture.path:
            return choice
        try:
            picture = fetched(chosen.entry.picture, unfiltered=unfiltered)
            assert picture.path
            entry = replace(chosen.entry, picture=picture, look=look_at(picture.path))
        except PictureError as problem:
            return problem
        return choice._replace(options=[chosen._replace(entry=entry), *rivals])

    kept: list[Choice] = []
    lost, in_use = [], [*request.taken.entries]
    for choice, result in zip(choices, in_threads(with_file, choices), strict=True):
        if isinstance(result, PictureError):
            request.notes += [str(result)] * (str(result) not in request.notes)
        # Only its file shows that a picture is a copy of another.
        elif not copies_among([result.options[0].entry, *in_use])[0, 1:].any():
            kept.append(result)
            in_use.append(result.options[0].entry)
            continue
        lost.append(int(choice.options[0].entry.picture.id, 16))
    return kept, lost
