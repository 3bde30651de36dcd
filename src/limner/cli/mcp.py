from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path

import limner
from limner.cli import options
from limner.progress import log

EXAMPLE = "limner mcp --folder ~/blog --pictures ~/photos"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--folder",
        metavar="DIR",
        type=Path,
        action="append",
        default=[],
        help="where the assistant may read and write documents; may be repeated (default: nowhere)",
    )
    options.add_library(parser)
    options.add_online(parser)
    options.add_filters(parser)


def run(arguments: Namespace) -> None:
    if find_spec("mcp") is None:
        raise limner.LimnerError("This needs Limner's `mcp` extra: pip install 'limner[mcp]'.")
    from limner.mcp.folders import Folders
    from limner.mcp.server import server_for
    from limner.mcp.workspace import Workspace

    is_named = arguments.library or arguments.pictures
    workspace = Workspace(
        lambda: options.open_library(arguments) if is_named else limner.Library.own(),
        Folders(arguments.folder),
        options.filters(arguments),
        options.online(arguments),
    )
    log.propagate = False  # The SDK gives the root logger a handler, which would say it all again.
    server_for(workspace).run()
