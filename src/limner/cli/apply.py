from argparse import ArgumentParser, Namespace
from functools import cache
from pathlib import Path

import limner
from limner.cli import options, output

EXAMPLE = "limner apply plan.json -o final.md"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("plan", metavar="PLAN.json", type=Path, help="from `illustrate --json`")
    parser.add_argument("--no-drafts", action="store_true", help="draft no missing alt text")
    output.add_output(parser)
    options.add_library(parser)


def run(arguments: Namespace) -> None:
    from limner.storage import read_json

    data = read_json(arguments.plan, "plan", limner.LimnerError)
    each_plan = data if isinstance(data, list) and data else [data]
    library = cache(lambda: options.open_library(arguments))  # Only for a picture given by name.
    plans = [limner.Plan.from_dict(each, lambda name: library().find(name)) for each in each_plan]
    outs = output.destinations([plan.document for plan in plans], arguments)
    for plan, out in zip(plans, outs, strict=True):
        output.give_notices([] if arguments.no_drafts else plan.draft_words())
        document = plan.open()  # Before it may be overwritten.
        output.write(plan, out, arguments)
        plan.placements.sort(key=lambda placement: placement.paragraph)
        for placement in plan.placements:
            placement.line = document.line_at(placement.paragraph)  # It may have been moved.
        output.show(plan, out)
