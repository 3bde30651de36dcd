import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing, suppress
from pathlib import Path

import limner
from limner import settings
from limner.cli import options
from limner.cli.terminal import say
from limner.progress import log

EXAMPLE = "limner serve --pictures photos/ --open"
M_ARENA_MAX = -8  # From glibc's malloc.h.


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--port", metavar="N", type=int, default=8750, help="0 for any free one (default: 8750)"
    )
    parser.add_argument(
        "--host",
        metavar="ADDRESS",
        default="127.0.0.1",
        help="0.0.0.0 lets in other machines that have the token (default: 127.0.0.1)",
    )
    parser.add_argument("--open", action="store_true", help="open the page in your browser")
    options.add_library(parser)
    options.add_online(parser, "start with this source switched on:")
    options.add_filters(parser)


def run(arguments: Namespace) -> None:
    _share_one_heap()  # Before any thread starts.
    from limner.library.cached import directory_for
    from limner.web import tasks
    from limner.web.desk import Desk
    from limner.web.serving import Listener

    # What is quick to refuse comes before indexing, which may take minutes.
    filters, online = options.filters(arguments), options.online(arguments)
    listener = Listener.at(arguments.host, arguments.port, settings.setting("token"))
    with listener.socket:
        pixels, text_model = arguments.pixels, arguments.text_model
        fixed = bool(arguments.pictures)
        # A program that reads the address expects every picture to be there when it asks.
        if fixed and sys.stdout.isatty():
            source = Path(os.path.realpath(arguments.pictures.expanduser()))
            desk = Desk(directory_for(source), filters, online, pixels, text_model, fixed)
            tasks.start_indexing(source, desk)
        else:
            desk = Desk(_directory(arguments), filters, online, pixels, text_model, fixed)
        say(listener.url)
        sys.stdout.flush()
        log.info("Open that address in a browser. Ctrl-C stops Limner.")
        if arguments.open:
            listener.open_in_browser()
        with suppress(KeyboardInterrupt):
            listener.serve(desk)


def _share_one_heap() -> None:
    """glibc gives threads their own heaps, each of which stays as large as its largest request."""
    import ctypes

    if sys.platform == "linux":
        with suppress(AttributeError):  # musl has no such setting, and no such heaps.
            ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def _directory(arguments: Namespace) -> Path:
    """Where the library is, or will be once the user adds a folder."""
    if arguments.pictures:
        with closing(options.open_library(arguments)) as library:
            return library.directory
    directory: Path = (arguments.library or settings.default_library()).expanduser()
    with suppress(OSError):
        if not os.path.lexists(directory) or not any(directory.iterdir()):
            return directory
    limner.Library(directory, create=False).close()  # Refuses a folder of other things.
    return directory
