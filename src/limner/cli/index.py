import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

import limner
from limner.cli import options
from limner.cli.terminal import complain, say, say_json
from limner.cli.wording import worded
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
    change.add_argument(
        "--pack", metavar="NAME", help="fetch and add a set of pictograms: mulberry"
    )
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="spread the work over a Dask cluster"
    )
    parser.add_argument(
        "-n", metavar="N", type=int, help="the most results of a search to keep (default: 60)"
    )
    options.add_json(parser)
    options.add_library(parser)
    options.add_online(parser, "each SOURCE is a phrase: keep its results from")


def run(arguments: Namespace) -> int:
    from limner.sources.online.options import kept_query

    if arguments.pictures:
        if (
            arguments.sources
            or arguments.remove
            or arguments.moved_from
            or arguments.online
            or arguments.pack
        ):
            raise limner.LimnerError("--pictures indexes one source into the cache, and no more.")
        say(f"{arguments.pictures}: {count(len(options.open_library(arguments)), 'picture')}.")
        return 0
    if arguments.pack:
        from limner.sources.packs import fetch_pack

        library = limner.Library(arguments.library)
        say(
            library.add(
                fetch_pack(arguments.pack, library.directory), pixels=arguments.pixels or False
            )
        )
        if not arguments.sources:
            return 0
    sources = _searches(arguments) if arguments.online else arguments.sources
    if arguments.remove or arguments.moved_from:
        if not sources or (arguments.moved_from and len(sources) > 1):
            raise limner.LimnerError("Name the source.")
        library = limner.Library(arguments.library, create=False)
        if arguments.remove:
            for source in sources:
                say(f"{source}: {count(library.remove(source), 'picture')} removed.")
            return 0
        library.move(arguments.moved_from, sources[0])
    elif len(sources) == 1 and not (
        kept_query(sources[0]) or Path(sources[0]).expanduser().exists()
    ):
        raise SourceError(f"{sources[0]} does not exist.")
    library = limner.Library(arguments.library, create=bool(sources))
    return _add(library, sources or [each.location for each in library.info().sources], arguments)


def _searches(arguments: Namespace) -> list[str]:
    if not arguments.sources:
        raise limner.LimnerError('Give a phrase, as in `limner index --online commons "red fox"`.')
    for phrase in arguments.sources:
        # A folder's name must not be sent off because it was meant to be indexed as well.
        if "/" in phrase or "\\" in phrase or os.path.lexists(phrase):
            raise limner.LimnerError(
                f"With --online each SOURCE is a phrase to search for, and {phrase} is a path. "
                "Without --online, SERVICE:PHRASE names a search beside folders."
            )
    services = options.online(arguments).services
    return [f"{service}:{phrase}" for service in services for phrase in arguments.sources]


def _add(library: limner.Library, sources: list[str], arguments: Namespace) -> int:
    reports = []
    # A refresh keeps the terms that each search was added on.
    restated = arguments.online or arguments.allow_noncommercial or arguments.unfiltered
    for source in sources:
        try:
            report = library.add(
                source,
                pixels=arguments.pixels,
                text_model=arguments.text_model,
                scheduler=arguments.scheduler,
                n=arguments.n,
                terms=options.online(arguments) if restated else None,
            )
        except SourceError as problem:
            complain(problem)
            continue
        reports.append(report)
        if not arguments.json:
            say("\n".join(map(worded, report.lines)))
    if arguments.json:
        say_json(reports)
    return int(len(reports) < len(sources))
