from argparse import ArgumentParser, Namespace
from functools import cache
from pathlib import Path
from typing import Any

import limner
from limner.cli import options, output
from limner.errors import LibraryError

EXAMPLE = "limner apply plan.json -o final.md"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("plan", metavar="PLAN.json", type=Path, help="from `illustrate --json`")
    output.add_output(parser)
    options.add_library(parser)


def run(arguments: Namespace) -> None:
    from limner.storage import read_json

    data = read_json(arguments.plan, "plan", limner.LimnerError)
    each_plan = data if isinstance(data, list) and data else [data]
    _look_up_names(each_plan, arguments)
    plans = list(map(limner.Plan.from_dict, each_plan))
    outs = output.destinations([plan.document for plan in plans], arguments)
    for plan, out in zip(plans, outs, strict=True):
        output.write(plan, out, arguments)
        plan.placements.sort(key=lambda placement: placement.paragraph)
        for placement in plan.placements:
            placement.line = None  # It may have been moved.
        output.show(plan, out)


def _look_up_names(plans: list[Any], arguments: Namespace) -> None:
    """A placement's picture may be just a name. Only then is a library opened."""
    from limner.storage import plain

    library = cache(lambda: options.open_library(arguments))
    for plan in plans:
        placements = plan.get("placements") if isinstance(plan, dict) else None
        for placement in placements if isinstance(placements, list) else ():
            if isinstance(placement, dict) and isinstance(name := placement.get("picture"), str):
                try:
                    picture = plain(library().find(name))
                except LibraryError as problem:
                    raise LibraryError(f"The plan names the picture {name}. {problem}") from None
                placement.update(picture=picture, confidence=1.0, sentence="")
