from argparse import ArgumentParser, Namespace
from pathlib import Path

import limner
from limner.cli import options
from limner.cli.terminal import say
from limner.files import refuse_existing

EXAMPLE = "limner train posts/ -o house.json"


def add_documents(parser: ArgumentParser) -> None:
    parser.add_argument(
        "documents", metavar="DOC", nargs="+", type=Path, help="illustrated documents, or folders"
    )
    parser.add_argument("--text-model", choices=["english", "multilingual"], default="english")
    options.add_overwrite(parser)


def add_arguments(parser: ArgumentParser) -> None:
    add_documents(parser)
    parser.add_argument("--method", choices=["auto", "paper"], default="auto")
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        type=Path,
        default=Path("limner-model.json"),
        help="default: limner-model.json",
    )


def run(arguments: Namespace) -> None:
    refuse_existing(arguments.output, arguments.overwrite)
    training = limner.train(arguments.documents, arguments.method, text_model=arguments.text_model)
    training.model.save(arguments.output, overwrite=arguments.overwrite)
    say(training)
    say(f"To use: limner illustrate DOC --method {arguments.method} --model {arguments.output}")
