"""`limner illustrate` for a whole folder."""

import os
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Sequence
from hashlib import blake2b
from pathlib import Path

import limner
from limner import settings
from limner.cli import options, output
from limner.cli.terminal import complain, say, say_bytes
from limner.cli.wording import worded
from limner.errors import DocumentError, OutputError, PictureError
from limner.files import write_bytes
from limner.progress import count, log


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--dry-run",
        action="store_true",
        help="for a folder: show all proposals on one page, and change nothing",
    )


def wanted(paths: Sequence[Path], arguments: Namespace) -> bool:
    is_folder = any(map(os.path.isdir, paths))
    if is_folder and len(paths) > 1:
        raise limner.LimnerError("A folder is illustrated alone, without other documents.")
    if arguments.dry_run and not is_folder:
        raise limner.LimnerError(
            "--dry-run is for a folder. For a document, --json writes nothing."
        )
    return is_folder


def run(paths: Sequence[Path], arguments: Namespace, planner: Callable[..., limner.Plan]) -> int:
    folder, named = Path(os.path.realpath(paths[0])), Path(arguments.output or "")
    is_page = arguments.dry_run and named.suffix.lower() in (".html", ".htm")
    out = None if is_page or arguments.output is None else named
    if out and out.is_file():
        raise limner.LimnerError(f"{out} is a file, but for a folder -o names a folder.")

    def destination(post: Path) -> Path:
        from limner.articles.plan import output_path

        if out is None:
            return output_path(paths[0] / post.relative_to(folder), page=arguments.page)
        return out / (post.with_suffix(".html") if arguments.page else post).relative_to(folder)

    writes = not arguments.dry_run and (out is not None or not arguments.json)
    in_place = out and os.path.realpath(out) == str(folder) and not arguments.page
    if writes and in_place and not arguments.overwrite:
        raise limner.LimnerError(
            f"That would change the posts in {out}. To do so, add --overwrite."
        )
    site = limner.illustrate_site(
        folder,
        options.optional_library(arguments),
        arguments.k,
        cover=arguments.cover,
        planner=planner,
        destination=destination,
        again=arguments.overwrite,
    )
    if not (site.plans or site.skipped or site.problems):
        raise limner.LimnerError(f"{paths[0]} has no documents.")
    plans = [plan for plan in site.plans if plan.shown or plan.glossary]
    written: dict[Path, Path] = {}
    for plan in plans if writes else ():
        try:
            if other := written.get(to := destination(plan.document)):
                raise OutputError(f"{other} and {plan.document} would both be written to {to}.")
            output.write(plan, to, arguments)
            written[to] = plan.document
        except (DocumentError, OutputError, PictureError) as problem:
            site.problems.append(problem)
            continue
        if not arguments.json:
            output.show(plan, to)
        output.give_notices([f"{to}: {worded(note)}" for note in plan.notes])
    if arguments.json:
        texts = ",\n".join(plan.to_json(short=arguments.short) for plan in plans)
        say_bytes(f"[{texts}]\n".encode())
    if arguments.dry_run:
        page = _save_page(site, named if is_page else None, arguments.overwrite)
        (log.info if arguments.json else say)(f"The proposals are in {page}")
    for each in site.problems:
        complain(each)
    log.info(_summary(site))
    return int(bool(site.problems))


def _save_page(site: limner.SitePlan, named: Path | None, overwrite: bool) -> Path:
    """By default not in the working folder, which is often the one that is published."""
    key = blake2b(os.fsencode(site.folder), digest_size=6).hexdigest()
    path = named or settings.cache_folder() / "proposals" / f"{key}.html"
    data = site.to_html().encode(errors="replace")
    like = min(
        (p.document for p in site.plans), key=lambda p: p.stat().st_mode & 0o44, default=None
    )
    write_bytes(path, data, overwrite=overwrite or not named, like=like)
    return path


def _summary(site: limner.SitePlan) -> str:
    found = [plan for plan in site.plans if plan.shown]
    pictures = sum(len(plan.shown) for plan in found)
    parts = [f"{count(pictures, 'picture')} for {count(len(found), 'post')}."]
    if unmatched := len(site.plans) - len(found):
        parts.append(f"Nothing fits {count(unmatched, 'post')}.")
    if reasons := Counter(site.skipped.values()):
        parts.append(f"Skipped: {', '.join(f'{why} ({n})' for why, n in reasons.items())}.")
    return " ".join(parts)
