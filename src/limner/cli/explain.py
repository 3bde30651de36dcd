from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

import limner
from limner.cli import options
from limner.cli.output import give_notices
from limner.cli.terminal import say, say_json, where
from limner.files import refuse_existing
from limner.progress import count, log

EXAMPLE = "limner explain elephant --pictures photos/ -o elephant.png"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "words", metavar="WORD", nargs="*", help='a word, a "quoted phrase", or a list in a file'
    )
    parser.add_argument("--list", metavar="FILE", type=Path, help="words, as text or a table")
    parser.add_argument("-n", metavar="N", type=int, help="the most pictures (10; in a list, 5)")
    parser.add_argument("--sense", metavar="HINT", help="which meaning: bird or machine, for crane")
    parser.add_argument("--method", choices=["auto", "paper", "tags"], default="auto")
    parser.add_argument("--title", help="of a dictionary or deck (default: the list's name)")
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        type=Path,
        help=".html, .png, .jpg, .json or .apkg (default: WORD.html, or dictionary.html)",
    )
    options.add_json(parser, "print JSON; a file is then written only with -o")
    options.add_overwrite(parser)
    options.add_library(parser)
    options.add_online(parser)
    options.add_filters(parser)


def run(arguments: Namespace) -> int:
    from limner.language.terms import words
    from limner.words import collage, dictionary, wordlist
    from limner.words.drawing.deck import title_for_list
    from limner.words.explaining import check_options
    from limner.words.query import Query

    files = [Path(word) for word in arguments.words if word.lower().endswith(wordlist.SUFFIXES)]
    typed = [word for word in arguments.words if not word.lower().endswith(wordlist.SUFFIXES)]
    files += [arguments.list] if arguments.list else []
    if not typed and not files:
        raise limner.LimnerError("Give a word to explain, or --list FILE.")
    listed = wordlist.distinct(
        [wordlist.ListedWord(word, arguments.sense or "") for word in typed]
        + [each for file in files for each in wordlist.read_words(file)]
    )
    many = bool(files) or len(listed) > 1
    if many and arguments.sense:
        raise limner.LimnerError('--sense is for one word. In a list, write "crane (bird)".')
    n = arguments.n if arguments.n is not None else dictionary.TILES if many else 10
    # What is quick to refuse comes before indexing, which may take minutes.
    check_options(n, arguments.method, any(Query.parse(e.word, e.hint).hint for e in listed))
    name = "dictionary" if many else "-".join(words(f"{listed[0].word} {listed[0].hint}"))[:60]
    out = arguments.output or (None if arguments.json else Path(f"{name}.html"))
    if out:
        allowed = (
            (dictionary.SUFFIXES, "several words") if many else (collage.SUFFIXES, "a collage")
        )
        collage.checked_suffix(out.suffix, *allowed)
        refuse_existing(out, arguments.overwrite)

    is_deck = bool(out and out.suffix.lower() == ".apkg")
    title = arguments.title or (files[0].stem if files else dictionary.Dictionary.title)
    if (
        out
        and is_deck
        and files
        and not arguments.title
        and any(e.hint or e.definition for e in listed)
    ):
        title = title_for_list(title, out)

    book = limner.explain_all(
        listed,
        options.optional_library(arguments),
        n,
        arguments.method,
        title=title,
        filters=options.filters(arguments),
        online=options.online(arguments),
    )
    result = book if many else book.collages[0]
    if out and book.found:
        (book if is_deck else result).write(out, overwrite=arguments.overwrite)
    if arguments.json:
        say_json(result.to_dict())
    elif many and book.found:
        _show_all(book, out)
    elif book.found:
        _show(book.found[0], out)
    for each in book.collages:
        for note in each.notes if not many or not each.tiles else ():
            log.warning(note)
    give_notices([notice for each in book.collages for notice in each.notices])
    return int(not book.found)


def _show_all(book: limner.Dictionary, out: Path | None) -> None:
    say(f"{out}: {count(len(book.found), 'word')}, {len(book.missing)} missing")
    for each in book.found:
        say(f"  {each.word}, {count(len(each.tiles), 'picture')}: {each.definition}".rstrip(": "))
        say(f"    {', '.join(tile.picture.path.name for tile in each.tiles if tile.picture.path)}")
        for other in (other for other in each.other_senses[:1] if other.pictures > 1):
            say(f"    Or “{each.word} ({other.number})”: {other.definition}")
    pictures = {tile.picture for each in book.found for tile in each.tiles}
    if unknown := sum(not picture.licence.name for picture in pictures):
        log.warning("The rights to %s are unknown.", count(unknown, "picture"))


def _show(collage: limner.Collage, out: Path | None) -> None:
    say(f"{out}: {count(len(collage.tiles), 'picture')}")
    if collage.definition:
        say(f"{collage.word}: {collage.definition}")
    for tile in collage.tiles:
        licence = tile.picture.licence.name or "rights unknown"
        say(f"  {where(tile.picture)}  [{licence}]  {', '.join(tile.keywords)}")
