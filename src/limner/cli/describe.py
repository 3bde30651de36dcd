from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from limner.cli import options, output
from limner.cli.terminal import complain, say, say_json
from limner.errors import DocumentError, LimnerError, OutputError
from limner.files import refuse_existing, write_bytes
from limner.progress import count, log

if TYPE_CHECKING:
    from limner.describing.drafting import Drafts

EXAMPLE = "limner describe IMG_2004.jpg"

Row = dict[str, str]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="PICTURE",
        nargs="+",
        help="or a document, whose own pictures get the alt text that they lack",
    )
    options.add_json(parser, 'print a list of {"path", "alt"}, in the order given')
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        help="a file, or a folder for several documents (default: NAME.described.EXT beside each)",
    )
    options.add_overwrite(parser)


def run(arguments: Namespace) -> int:
    from limner.describing.drafting import AltRequest, draft_alt_texts
    from limner.documents.formats import format_of

    names = arguments.files
    documents = [Path(name) for name in dict.fromkeys(names) if format_of(name)]
    if documents and not all(map(format_of, names)):
        raise LimnerError("Name either pictures or documents, not both.")
    if arguments.output and not documents:
        raise LimnerError("-o is for documents. A picture's alt text is printed.")
    rows, failed = list[Row](), False
    if not documents:
        drafts = draft_alt_texts([AltRequest(Path(name)) for name in names], asked_for=True)
        rows = [{"path": name, "alt": alt} for name, alt in zip(names, drafts.texts, strict=True)]
        for row in () if arguments.json else rows:
            if row["alt"]:
                say(f"{row['path']}: {row['alt']}" if len(names) > 1 else row["alt"])
        failed = _report(drafts)
    for path, out in zip(documents, _destinations(documents, arguments.output), strict=True):
        try:
            found, drafts = _fill_in(path, out, arguments)
        except (DocumentError, OutputError) as problem:
            complain(problem)
            failed = True
        else:
            rows += found
            failed |= _report(drafts)
    if arguments.json:
        say_json(rows)
    return int(failed)


def _destinations(documents: list[Path], out: str | None) -> list[Path]:
    if out:
        return output.destinations(documents, Namespace(output=out, page=False))
    return [path.with_name(f"{path.stem}.described{path.suffix}") for path in documents]


def _fill_in(path: Path, out: Path, arguments: Namespace) -> tuple[list[Row], Drafts]:
    from limner.describing.drafting import AltRequest, draft_alt_texts
    from limner.documents.alt_texts import with_alt_texts
    from limner.documents.formats import format_of
    from limner.documents.reading import local_picture, read_document
    from limner.language.detection import detect_language

    document = read_document(path)
    if format_of(out.name) != format_of(path.name):
        raise OutputError(f"{out} must end in {path.suffix}, as its original does.", paths=[out])
    if writes := not arguments.json or arguments.output is not None:
        refuse_existing(out, arguments.overwrite)
    texts = [paragraph.text for paragraph in document.paragraphs]
    language, requests = detect_language("\n".join(texts)), dict[int, AltRequest]()
    for n, picture in enumerate(document.pictures):
        if picture.alt_missing:
            if file := picture.data or local_picture(document, picture.source):
                requests[n] = AltRequest(file, texts[max(picture.paragraph - 1, 0)], language)
            else:
                log.warning("%s: %s is not a file on this machine.", path, picture.source[:200])
    drafts = draft_alt_texts(list(requests.values()), asked_for=True)
    drafted = {n: alt for n, alt in zip(requests, drafts.texts, strict=True) if alt}
    if writes and drafted:
        write_bytes(out, with_alt_texts(document, drafted), overwrite=arguments.overwrite)
    rows = [{"path": document.pictures[n].source, "alt": alt} for n, alt in drafted.items()]
    if not arguments.json:
        say(f"{out if drafted else path}: alt text drafted for {count(len(drafted), 'picture')}")
        for row in rows:
            say(f"  {row['path']}: {row['alt']}")
    return rows, drafts


def _report(drafts: Drafts) -> bool:
    """Whether anything failed."""
    faults = [problem.notice for problem in drafts.errors]
    for note in drafts.notes:
        (complain if note in faults else log.warning)(note)
    return bool(faults)
