"""The limner command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import os
import sys
from importlib import import_module

from limner import __version__
from limner.errors import LimnerError

COMMANDS = {
    "illustrate": "put fitting pictures into documents",
    "explain": "show what a word means, in a collage of pictures",
    "describe": "draft alt text for pictures",
    "search": "find pictures by words, or by an example",
    "index": "add folders or manifests to a library",
    "caption": "give a picture a caption, alt text or tags that stay",
    "apply": "write a plan that was saved with --json",
    "serve": "open the editor's desk, a web app on this machine",
    "mcp": "serve an assistant, over the Model Context Protocol",
    "train": "learn a house style from illustrated documents",
    "evaluate": "measure agreement with an editor's own pictures",
    "info": "say what a library holds",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> None:  # type: ignore[override]
        self.exit(2, f"limner: {message}. See `{self.prog} --help`.\n")


def parser_for(command: str | None) -> argparse.ArgumentParser:
    """Only the named command's module is imported."""
    parser = _Parser(
        prog="limner",
        description="Puts the right pictures into a text, and explains a word with pictures.",
        epilog="example: limner illustrate post.md --pictures photos/ -k 3",
        suggest_on_error=True,
    )
    parser.add_argument("--version", action="version", version=f"limner {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        each = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if name == command:
            module = import_module(f"limner.cli.{name}")
            module.add_arguments(each)
            each.epilog = f"example: {module.EXAMPLE}"
            each.set_defaults(run=module.run)
    return parser


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = parser_for(argv[0] if argv else None)
    arguments = parser.parse_args(argv)
    if arguments.command is None:
        parser.print_help()
        return 2
    # The process is ours, so BLAS need never start the threads that `limner.blas` holds back.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from limner.cli.terminal import complain, notices

    try:
        with notices():
            status = arguments.run(arguments)
            sys.stdout.flush()
        return int(status or 0)
    except LimnerError as problem:
        complain(problem)
        return 1
    except KeyboardInterrupt:
        complain("Stopped.")
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
