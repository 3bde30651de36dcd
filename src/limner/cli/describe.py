from argparse import ArgumentParser, Namespace
from pathlib import Path

from limner.cli import options
from limner.cli.terminal import complain, say, say_json
from limner.progress import log

EXAMPLE = "limner describe IMG_2004.jpg"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", metavar="PICTURE", nargs="+")
    options.add_json(parser, 'print a list of {"path", "alt"}, in the order given')


def run(arguments: Namespace) -> int:
    from limner.describing.drafting import AltRequest, draft_alt_texts

    names = arguments.files
    drafts = draft_alt_texts([AltRequest(Path(name)) for name in names], asked_for=True)
    found = list(zip(names, drafts.texts, strict=True))
    if arguments.json:
        say_json([{"path": name, "alt": alt} for name, alt in found])
    else:
        for name, alt in found:
            if alt:
                say(f"{name}: {alt}" if len(names) > 1 else alt)
    faults = [problem.notice for problem in drafts.errors]
    for note in drafts.notes:
        (complain if note in faults else log.warning)(note)
    return int(bool(faults))
