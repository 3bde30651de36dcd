import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import limner
from limner.cli import options, output, site
from limner.cli.terminal import complain, say_bytes
from limner.cli.wording import worded
from limner.errors import DocumentError, OutputError, PictureError, SourceError
from limner.files import refuse_existing
from limner.progress import log

if TYPE_CHECKING:
    from limner.words.wordlist import ListedWord

STDIN = Path("-")
LARGEST_PIPED = 2**28  # Past every format's own limit, which is then the one reported.
EXAMPLE = "limner illustrate post.md --pictures photos/ -k 3"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "documents",
        metavar="DOC",
        nargs="+",
        type=Path,
        help="a document, a folder of them, or - for standard input",
    )
    parser.add_argument(
        "--format", default="md", help="of standard input: md (default), html or txt"
    )
    parser.add_argument("-k", metavar="N", type=int, help="the most pictures (default: by length)")
    parser.add_argument("--fill", action="store_true", help="add weak matches too")
    parser.add_argument(
        "--all", action="store_true", help="place every picture of the source or selection"
    )
    parser.add_argument("--each-section", action="store_true", help="one for each that has a fit")
    parser.add_argument("--cover", action="store_true", help="choose a cover for the whole piece")
    parser.add_argument("--no-drafts", action="store_true", help="draft no missing alt text")
    parser.add_argument("--draft-captions", action="store_true", help="draft missing captions too")
    parser.add_argument("--method", choices=["auto", "paper", "keywords"], default="auto")
    parser.add_argument("--glossary", action="store_true", help="explain hard words with pictures")
    parser.add_argument(
        "--glossary-words", metavar="FILE", type=Path, help="a glossary of the words in this list"
    )
    parser.add_argument("--model", metavar="FILE", type=Path, help="a file from `limner train`")
    parser.add_argument(
        "--lambda",
        dest="mmr_lambda",
        metavar="X",
        type=float,
        default=0.5,
        help="for `paper`: 1 ranks by score alone, 0 by variety alone (default: 0.5)",
    )
    options.add_json(parser, "print the plan; the document is then written only with -o")
    parser.add_argument("--short", action="store_true", help="with --json, a form to edit by hand")
    output.add_output(parser)
    site.add_arguments(parser)
    options.add_library(parser)
    options.add_online(parser)
    options.add_filters(parser)


def run(arguments: Namespace) -> int:
    from limner.articles.illustrating import check_options

    check_options(arguments.k, arguments.method, arguments.mmr_lambda)
    arguments.json |= arguments.short
    paths = list(dict.fromkeys(arguments.documents))
    if site.wanted(paths, arguments):
        return site.run(paths, arguments, _planner(arguments))
    if STDIN in paths:
        if len(paths) > 1:
            raise limner.LimnerError(
                "Standard input is illustrated alone, without other documents."
            )
        return _pipe(arguments)
    jobs = list(zip(paths, output.destinations(paths, arguments), strict=True))
    plans: list[limner.Plan] = []
    for (path, out), plan in zip(jobs, _results(jobs, arguments), strict=True):
        if isinstance(plan, SourceError):
            if not plans:
                raise plan
            complain(f"{path}: {plan}")  # A quota may run out midway.
        elif isinstance(plan, limner.LimnerError):
            complain(plan)
        else:
            plans.append(plan)
            if arguments.json:
                output.give_notices(plan.notices)
            else:
                output.show(plan, out)
            output.give_notices([f"{path}: {worded(note)}" for note in plan.notes])
    if arguments.json and plans:
        texts = ",\n".join(plan.to_json(short=arguments.short) for plan in plans)
        say_bytes(f"[{texts}]\n".encode() if len(paths) > 1 else f"{texts}\n".encode())
    elif not (arguments.k or arguments.all or arguments.each_section) and any(
        plan.placements and output.unit_of(plan) != "slide" for plan in plans
    ):
        log.info("The number of pictures follows the text's length. -k asks for more, or fewer.")
    return int(len(plans) < len(paths))


def _pipe(arguments: Namespace) -> int:
    """The pictures are copied to the working folder, where the output most likely goes too."""
    from limner.documents.reading import open_document

    document = open_document(limner.Text(sys.stdin.buffer.read(LARGEST_PIPED), arguments.format))
    plan = _planner(arguments)(document, _library(arguments))
    if arguments.output not in (None, "-"):
        output.write(plan, Path(arguments.output), arguments)
    elif not arguments.json:
        assets = arguments.assets or Path("pictures")
        say_bytes(
            plan.to_bytes(page=arguments.page, assets=assets, url_prefix=arguments.url_prefix)
        )
    if arguments.json:
        say_bytes(f"{plan.to_json(short=arguments.short)}\n".encode())
    output.give_notices([*plan.notes, *plan.notices])
    return 0


def _library(arguments: Namespace) -> limner.Library | None:
    """One document needs only some of a folder's photos. Several are likely to need most."""
    if arguments.pictures and arguments.pixels is None and len(arguments.documents) == 1:
        from limner.library.lazy import LazyLibrary

        return LazyLibrary(arguments.pictures, text_model=arguments.text_model)
    return options.optional_library(arguments)


def _planner(arguments: Namespace) -> Callable[..., limner.Plan]:
    return partial(
        limner.illustrate,
        k=arguments.k,
        method=arguments.method,
        fill=arguments.fill,
        filters=options.filters(arguments),
        model=limner.Model.load(arguments.model) if arguments.model else None,
        glossary=_glossary(arguments),
        cover=arguments.cover,
        all_pictures=arguments.all,
        each_section=arguments.each_section,
        draft_alt=not arguments.no_drafts,
        draft_captions=arguments.draft_captions,
        mmr_lambda=arguments.mmr_lambda,
        online=options.online(arguments),
    )


def _glossary(arguments: Namespace) -> bool | Sequence[ListedWord]:
    if arguments.glossary_words is None:
        return bool(arguments.glossary)
    from limner.words.wordlist import read_words

    words = read_words(arguments.glossary_words)
    output.give_notices(words.notes)
    return words


def _results(
    jobs: list[tuple[Path, Path]], arguments: Namespace
) -> Iterator[limner.Plan | limner.LimnerError]:
    """Each document's plan, written where it belongs, or else what stopped that one alone."""
    from limner.documents.reading import read_document
    from limner.documents.writing import is_page
    from limner.parallel import in_threads

    planned = _planner(arguments)
    writes = not arguments.json or arguments.output is not None
    library, online = cache(lambda: _library(arguments)), options.online(arguments)

    def result(job: tuple[Path, Path]) -> limner.Plan | limner.LimnerError:
        path, out = job
        try:
            # What is quick to refuse comes before indexing, which may take minutes.
            document = read_document(path)
            if writes:
                is_page(document, out.name, page=arguments.page)
                refuse_existing(out, arguments.overwrite)
            plan = planned(document, library())
            if writes:
                output.write(plan, out, arguments)
        except (DocumentError, OutputError, PictureError, SourceError) as problem:
            return problem
        return plan

    waiting = iter(jobs)
    for job in waiting:
        yield result(job)
        # Indexing needs every core, and online services are asked in turn.
        if library.cache_info().currsize and not online.services:
            yield from in_threads(result, waiting)
