from argparse import ArgumentParser, Namespace
from pathlib import Path

import limner
from limner.cli import options
from limner.cli.terminal import complain, say, say_json
from limner.errors import SourceError
from limner.progress import count

EXAMPLE = "limner index ~/Pictures captions.xlsx"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "sources", metavar="SOURCE", nargs="*", help="folders or manifests (default: refresh all)"
    )
    change = parser.add_mutually_exclusive_group()
    change.add_argument("--remove", action="store_true", help="forget these sources")
    change.add_argument("--moved-from", metavar="OLD", help="the source that SOURCE was at")
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="spread the work over a Dask cluster"
    )
    options.add_json(parser)
    options.add_library(parser)


def run(arguments: Namespace) -> int:
    if arguments.pictures:
        if arguments.sources or arguments.remove or arguments.moved_from:
            raise limner.LimnerError("--pictures indexes one source into the cache, and no more.")
        say(f"{arguments.pictures}: {count(len(options.open_library(arguments)), 'picture')}.")
        return 0
    sources = arguments.sources
    if arguments.remove or arguments.moved_from:
        if not sources or (arguments.moved_from and len(sources) > 1):
            raise limner.LimnerError("Name the source.")
        library = limner.Library(arguments.library, create=False)
        if arguments.remove:
            for source in sources:
                say(f"{source}: {count(library.remove(source), 'picture')} removed.")
            return 0
        library.move(arguments.moved_from, sources[0])
    elif len(sources) == 1 and not Path(sources[0]).expanduser().exists():
        raise SourceError(f"{sources[0]} does not exist.")
    library = limner.Library(arguments.library, create=bool(sources))
    return _add(library, sources or [each.location for each in library.info().sources], arguments)


def _add(library: "limner.Library", sources: list[str], arguments: Namespace) -> int:
    reports = []
    for source in sources:
        try:
            report = library.add(
                source,
                pixels=arguments.pixels,
                text_model=arguments.text_model,
                scheduler=arguments.scheduler,
            )
        except SourceError as problem:
            complain(problem)
            continue
        reports.append(report)
        if not arguments.json:
            say(report)
    if arguments.json:
        say_json(reports)
    return int(len(reports) < len(sources))
