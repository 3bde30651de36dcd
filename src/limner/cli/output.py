"""Where `illustrate` and `apply` write, and what they show."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

import limner
from limner.cli import options
from limner.cli.terminal import say, where
from limner.progress import count, log


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        help="a file, or a folder for several (default: NAME.illustrated.EXT beside each)",
    )
    parser.add_argument("--page", action="store_true", help="write a self-contained HTML page")
    parser.add_argument("--assets", metavar="DIR", type=Path, help="where pictures are copied")
    parser.add_argument("--url-prefix", metavar="URL", help="how the document refers to --assets")
    options.add_overwrite(parser)


def destinations(documents: Sequence[Path], arguments: Namespace) -> list[Path]:
    outs = _destinations(documents, arguments)
    sources: dict[str, Path] = {}
    for document, out in zip(documents, outs, strict=True):
        if (other := sources.setdefault(os.path.realpath(out), document)) is not document:
            raise limner.LimnerError(f"{other} and {document} would both be written to {out}.")
    return outs


def _destinations(documents: Sequence[Path], arguments: Namespace) -> list[Path]:
    from limner.articles.plan import output_path

    out, page = arguments.output, arguments.page
    if out is None:
        return [output_path(document, page=page) for document in documents]
    if len(documents) == 1 and not (out.endswith(("/", os.sep)) or Path(out).is_dir()):
        return [Path(out)]
    if Path(out).is_file():
        raise limner.LimnerError(f"{out} is a file, but for several documents -o names a folder.")
    # Their folders are kept, so that many an index.md can go in one call.
    paths = [Path(os.path.abspath(document)) for document in documents]  # noqa: PTH100
    common = os.path.commonpath([path.parent for path in paths])
    names = (path.with_name(f"{path.stem}.html") if page else path for path in paths)
    return [Path(out, name.relative_to(common)) for name in names]


def write(plan: limner.Plan, out: Path, arguments: Namespace) -> None:
    plan.write(
        out,
        page=arguments.page,
        assets=arguments.assets,
        url_prefix=arguments.url_prefix,
        overwrite=arguments.overwrite,
    )


def show(plan: limner.Plan, out: Path) -> None:
    from limner.pictures.credit import credit_text
    from limner.pictures.wording import shorten

    say(f"{out}: {count(len(plan.placements), 'picture')}")
    for placement in plan.shown:
        by_hand = placement.confidence == 1 and not placement.sentence
        fit = "your choice" if by_hand else f"confidence {placement.confidence:.0%}"
        say(f"\n  {plan.place_of(placement)}: {where(placement.picture)}, {fit}")
        lines = {
            "wish" if placement.wish else "for": placement.wish or placement.sentence,
            "caption": "(draft) " * placement.caption_is_draft + placement.figure.caption
            or "(none)",
            "alt": f"(draft) {placement.drafted_alt}" * placement.alt_is_draft,
            "caution": " ".join(placement.cautions),
            "credit": credit_text(placement.picture) or "rights unknown",
            "terms": placement.picture.restrictions,
        }
        if placement is plan.cover:
            del lines["for"], lines["caption"]
        for label, text in lines.items():
            if text:
                # An online picture's links come last, and so may an embargo.
                whole = label == "terms" or (label == "credit" and placement.picture.service)
                say(f"    {label + ':':9}{text if whole else shorten(text, 160)}")
    if plan.glossary:
        say(f"\n  Glossary: {', '.join(each.word for each in plan.glossary)}")
    if plan.phrases:
        log.info("Searched online for: %s.", "; ".join(plan.phrases))
    give_notices(plan.notices)


def unit_of(plan: limner.Plan) -> str:
    from limner.documents.formats import format_of

    return known.unit if (known := format_of(plan.document.name)) else "line"


def give_notices(notices: Sequence[str]) -> None:
    for notice in notices:
        log.warning(notice)
