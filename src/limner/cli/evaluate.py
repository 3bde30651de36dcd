from argparse import ArgumentParser, Namespace
from pathlib import Path

import limner
from limner.cli import options
from limner.cli.terminal import say, say_json
from limner.cli.train import add_documents
from limner.files import refuse_existing

EXAMPLE = "limner evaluate posts/ -o report.html"


def add_arguments(parser: ArgumentParser) -> None:
    add_documents(parser)
    parser.add_argument("--model", metavar="FILE", type=Path, help="a file from `limner train`")
    parser.add_argument("-o", "--output", metavar="OUT.html", type=Path, help="write a report too")
    options.add_json(parser)


def run(arguments: Namespace) -> None:
    if arguments.output:
        refuse_existing(arguments.output, arguments.overwrite)
    model = limner.Model.load(arguments.model) if arguments.model else None
    evaluation = limner.evaluate(arguments.documents, model=model, text_model=arguments.text_model)
    if arguments.output:
        evaluation.write(arguments.output, overwrite=arguments.overwrite)
    if arguments.json:
        say_json(evaluation.to_dict())
    else:
        say(evaluation)
