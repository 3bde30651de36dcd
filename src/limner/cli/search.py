from argparse import ArgumentParser, Namespace
from pathlib import Path

import limner
from limner.cli import options
from limner.cli.terminal import say, say_json, where
from limner.progress import log

EXAMPLE = 'limner search "two dogs in snow" --pictures photos/'


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", nargs="*", help="what to look for")
    parser.add_argument("--like", metavar="PICTURE", type=Path, help="an example, in place of TEXT")
    parser.add_argument("-n", metavar="N", type=int, default=10, help="the most hits (default: 10)")
    options.add_json(parser)
    options.add_library(parser)
    options.add_online(parser)
    options.add_filters(parser)


def run(arguments: Namespace) -> None:
    from limner.pictures.credit import credit_text
    from limner.pictures.wording import caption_for, shorten

    if bool(arguments.text) == bool(arguments.like):
        raise limner.LimnerError("Give either words to search for or --like PICTURE.")
    if arguments.like and arguments.online:
        raise limner.LimnerError("--like works only on your own pictures, and not with --online.")
    text, filters = " ".join(arguments.text), options.filters(arguments)
    if arguments.like:
        library = options.open_library(arguments)
        hits = library.search_like(arguments.like, arguments.n, filters=filters)
    else:
        online, library_or_none = options.online(arguments), options.optional_library(arguments)
        hits = limner.search(text, library_or_none, arguments.n, filters=filters, online=online)
    if not hits:
        log.warning("No picture matches.")
    if arguments.json:
        say_json(hits)
        return
    for hit in hits:
        picture = hit.picture
        say(f"{hit.score:.2f}  {where(picture)}  [{picture.licence.name or 'rights unknown'}]")
        if words := caption_for(picture) or ", ".join(picture.tags):
            say(f"      {shorten(words, 110)}")
        if picture.restrictions:
            say(f"      Terms: {picture.restrictions}")
        if picture.service:
            say(f"      {credit_text(picture)}")
