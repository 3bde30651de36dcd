from argparse import ArgumentParser, Namespace
from pathlib import Path

import limner
from limner.cli import options
from limner.cli.terminal import say, say_json, where
from limner.progress import count

EXAMPLE = 'limner caption IMG_2004 --caption "Ida jumps off the dock" --tags lake summer'


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help="a picture's file name, path or id")
    parser.add_argument("--caption", metavar="TEXT")
    parser.add_argument("--alt", metavar="TEXT")
    parser.add_argument("--tags", metavar="TAG", nargs="*")
    parser.add_argument("--reset", action="store_true", help="go back to the picture's own words")
    parser.add_argument(
        "--export",
        metavar="FILE",
        type=Path,
        help="write all your words as a .csv or .json manifest",
    )
    options.add_json(parser)
    options.add_overwrite(parser)
    options.add_library(parser)


def run(arguments: Namespace) -> None:
    if not (arguments.name or arguments.export):
        raise limner.LimnerError("Name a picture, or give --export FILE.")
    library = options.open_library(arguments)
    if arguments.name:
        words = {name: getattr(arguments, name) for name in ("caption", "alt", "tags", "reset")}
        picture = library.caption(arguments.name, **words)
        if arguments.json:
            say_json(picture)
        else:
            say(where(picture))
            shown = {
                "caption": picture.caption,
                "alt": picture.alt,
                "tags": ", ".join(picture.tags),
            }
            for label, text in shown.items():
                say(f"  {label + ':':9}{text or '(none)'}")
    if arguments.export:
        written = library.export_captions(arguments.export, overwrite=arguments.overwrite)
        say(f"{arguments.export}: {count(written, 'picture')}")
