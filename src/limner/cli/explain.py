from argparse import ArgumentParser, Namespace
from itertools import chain
from pathlib import Path

import limner
from limner.cli import options
from limner.cli.output import give_notices
from limner.cli.terminal import say, say_json, where
from limner.files import refuse_existing
from limner.progress import count, log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from limner.words.wordlist import ListedWord

EXAMPLE = "limner explain elephant -o elephant.png"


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
        help=".html, .png, .jpg, .pdf, .json or .apkg (default: WORD.html, or dictionary.html)",
    )
    parser.add_argument(
        "--reverse", action="store_true", help="a deck also asks each word's pictures"
    )
    parser.add_argument(
        "--worksheet", action="store_true", help="a PDF to match, not cards to cut out"
    )
    parser.add_argument("--no-pictograms", action="store_true", help="leave the built-in ones out")
    options.add_json(parser, "print JSON; a file is then written only with -o")
    options.add_overwrite(parser)
    options.add_library(parser)
    options.add_online(parser)
    options.add_filters(parser)


def run(arguments: Namespace) -> int:
    from limner.words import collage, dictionary, wordlist
    from limner.words.drawing.deck import title_for_list
    from limner.words.explaining import check_options, has_no_pictures
    from limner.words.query import Query

    files = [Path(word) for word in arguments.words if word.lower().endswith(wordlist.SUFFIXES)]
    typed = [word for word in arguments.words if not word.lower().endswith(wordlist.SUFFIXES)]
    files += [arguments.list] if arguments.list else []
    if not typed and not files:
        raise limner.LimnerError("Give a word to explain, or --list FILE.")
    lists = [wordlist.read_words(file) for file in files]
    for note in chain.from_iterable(each.notes for each in lists):
        log.warning(note)
    own = [wordlist.ListedWord(word, arguments.sense or "") for word in typed]
    listed = wordlist.distinct(chain(own, *lists))
    many = bool(files) or len(listed) > 1
    if many and arguments.sense:
        raise limner.LimnerError('--sense is for one word. In a list, write "crane (bird)".')
    n = arguments.n if arguments.n is not None else dictionary.TILES if many else 10
    # What is quick to refuse comes before indexing, which may take minutes.
    check_options(n, arguments.method, any(Query.parse(e.word, e.hint).hint for e in listed))
    out = arguments.output or (None if arguments.json else _default_output(listed, many, arguments))
    ways = {"reverse": arguments.reverse, "worksheet": arguments.worksheet}
    is_book = many or any(ways.values()) or bool(out and out.suffix.lower() in (".apkg", ".pdf"))
    if out:
        if is_book:
            dictionary.checked_kind(out.suffix, **ways)
        else:
            collage.checked_suffix(out.suffix, collage.SUFFIXES, "a collage")
        refuse_existing(out, arguments.overwrite)
    title = arguments.title or (files[0].stem if files else dictionary.Dictionary.title)
    if out and out.suffix.lower() == ".apkg" and files and not arguments.title:
        is_own = any(each.hint or each.definition for each in listed)
        title = title_for_list(title, (each.word for each in listed), out, is_own=is_own)

    named = arguments.library or arguments.pictures or arguments.text_model or arguments.pixels
    library = options.open_library(arguments) if named else limner.Library.own()
    online = options.online(arguments)
    book = limner.explain_all(
        listed,
        library,
        n,
        arguments.method,
        title=title,
        filters=options.filters(arguments),
        online=online,
        look=arguments.pixels is not False,
        pictograms=not arguments.no_pictograms and (many or has_no_pictures(library, online)),
    )
    is_made = bool(book.entries if many else book.found)
    if out and is_made and is_book:
        book.write(out, overwrite=arguments.overwrite, **ways)
    elif out and is_made:
        book.collages[0].write(out, overwrite=arguments.overwrite)
    if arguments.json:
        say_json((book if many else book.collages[0]).to_dict())
    elif is_made and many:
        _show_all(book, out)
    elif is_made:
        _show(book.found[0], out)
    for each in book.collages:
        for note in each.notes if not many or not each.tiles else ():
            log.warning(getattr(note, "fact", note) if many else note)
    give_notices(list(dict.fromkeys(notice for each in book.collages for notice in each.notices)))
    return int(not is_made)


def _default_output(listed: list[ListedWord], many: bool, arguments: Namespace) -> Path:
    from limner.language.terms import words

    name = "dictionary" if many else "-".join(words(f"{listed[0].word} {listed[0].hint}"))[:60]
    return Path(
        name + (".pdf" if arguments.worksheet else ".apkg" if arguments.reverse else ".html")
    )


def _show_all(book: limner.Dictionary, out: Path | None) -> None:
    say(f"{out}: {count(len(book.entries), 'word')}, {len(book.missing)} missing a picture")
    for each in book.entries:
        say(f"  {each.word}, {count(len(each.tiles), 'picture')}: {each.definition}".rstrip(": "))
        if names := [tile.picture.path.name for tile in each.tiles if tile.picture.path]:
            say(f"    {', '.join(names)}")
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
        say(f"  {where(tile.picture)}  [{licence}]  {', '.join(tile.keywords)}".rstrip())
