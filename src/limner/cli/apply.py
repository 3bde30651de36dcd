from argparse import ArgumentParser, Namespace
from pathlib import Path

import limner
from limner.cli import output

EXAMPLE = "limner apply plan.json -o final.md"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("plan", metavar="PLAN.json", type=Path, help="from `illustrate --json`")
    output.add_output(parser)


def run(arguments: Namespace) -> None:
    from limner.storage import read_json

    data = read_json(arguments.plan, "plan", limner.LimnerError)
    plans = [
        limner.Plan.from_dict(each)
        for each in (data if isinstance(data, list) and data else [data])
    ]
    outs = output.destinations([plan.document for plan in plans], arguments)
    for plan, out in zip(plans, outs, strict=True):
        output.write(plan, out, arguments)
        output.show(plan, out)
