"""The options that several commands share."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

import limner
from limner.services import SERVICES


def add_library(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("pictures")
    which = group.add_mutually_exclusive_group()
    which.add_argument("--library", metavar="DIR", type=Path, help="default: your own library")
    which.add_argument(
        "--pictures",
        metavar="SOURCE",
        type=Path,
        help="a folder, manifest or picture, indexed on the spot",
    )
    group.add_argument(
        "--pixels",
        action=BooleanOptionalAction,
        help="when indexing, look at all pictures or at none (default: those without a caption)",
    )
    group.add_argument(
        "--text-model", choices=["english", "multilingual"], help="the model to index words with"
    )


def open_library(arguments: Namespace) -> limner.Library:
    """For commands that only read, and so never create one."""
    if arguments.pictures:
        return limner.Library.of(
            arguments.pictures, pixels=arguments.pixels, text_model=arguments.text_model
        )
    if arguments.text_model or arguments.pixels is not None:
        raise limner.LimnerError(
            "--pixels and --text-model say how to index: give them to `limner index`, "
            "or with --pictures."
        )
    return limner.Library(arguments.library, create=False)


def add_online(parser: ArgumentParser, what: str = "also search") -> None:
    group = parser.add_argument_group("online", "Only short search phrases are sent.")
    group.add_argument(
        "--online",
        metavar="SERVICE",
        action="append",
        default=[],
        help=f"{what} {' or '.join(SERVICES)}; may be repeated",
    )
    group.add_argument(
        "--allow-noncommercial",
        action="store_true",
        help="also take open licences that do not allow commercial use",
    )
    group.add_argument(
        "--unfiltered",
        action="store_true",
        help="turn off Limner's own filter of adult and gory pictures",
    )


def online(arguments: Namespace) -> limner.Online:
    return limner.Online(
        arguments.online,
        noncommercial=arguments.allow_noncommercial,
        unfiltered=arguments.unfiltered,
        text_model=arguments.text_model or "english",
    )


def optional_library(arguments: Namespace) -> limner.Library | None:
    """Like `open_library`, but with --online a user who has no library needs none."""
    named = arguments.library or arguments.pictures
    if arguments.online and not named and limner.Library.own() is None:
        return None
    return open_library(arguments)


def add_filters(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("filters", "An unknown right or date counts as not given.")
    group.add_argument("--commercial", action="store_true", help="commercial use is allowed")
    group.add_argument("--modifiable", action="store_true", help="modification is allowed")
    group.add_argument("--min-size", metavar="PX", type=int, default=0, help="of the shorter side")
    group.add_argument("--since", metavar="DATE", help="taken on or after a day, month or year")
    group.add_argument("--until", metavar="DATE", help="taken on or before one")
    group.add_argument(
        "--only-picture",
        metavar="NAME",
        action="append",
        default=[],
        help="use just this file or folder; may be repeated",
    )
    for kind, what in ("tag", "TAG"), ("folder", "FOLDER"), ("picture", "FILE_OR_ID"):
        group.add_argument(
            f"--exclude-{kind}", metavar=what, action="append", default=[], help="may be repeated"
        )


def filters(arguments: Namespace) -> limner.Filters:
    return limner.Filters(
        commercial=arguments.commercial,
        modifiable=arguments.modifiable,
        min_size=arguments.min_size,
        exclude_tags=arguments.exclude_tag,
        exclude_folders=arguments.exclude_folder,
        exclude_pictures=arguments.exclude_picture,
        since=arguments.since,
        until=arguments.until,
        only_pictures=arguments.only_picture,
    )


def add_json(parser: ArgumentParser, what: str = "print JSON") -> None:
    parser.add_argument("--json", action="store_true", help=what)


def add_overwrite(parser: ArgumentParser) -> None:
    parser.add_argument("--overwrite", action="store_true", help="replace a file that exists")
