from argparse import ArgumentParser, Namespace

from limner.cli import options
from limner.cli.terminal import say, say_json
from limner.cli.wording import worded
from limner.progress import count

EXAMPLE = "limner info --skipped"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--skipped", action="store_true", help="name every skipped file")
    options.add_json(parser)
    options.add_library(parser)


def run(arguments: Namespace) -> None:
    from limner.library.report import skipped_lines

    info = options.open_library(arguments).info()
    if arguments.json:
        say_json(info)
        return
    say(f"Library:   {info.directory} (format {info.format})")
    say(
        f"Pictures:  {info.pictures:,} ({info.captioned:,} with a caption, "
        f"{info.looked_at:,} looked at, {info.unknown_rights:,} with unknown rights)"
    )
    say(f"Words:     in '{info.language}', by the {info.text_model} text model")
    for source in info.sources:
        say(f"Source:    {source.location} ({count(source.pictures, 'picture')})")
        for line in skipped_lines(source.skipped, len(source.skipped) if arguments.skipped else 3):
            say(f"           {worded(line)}")
