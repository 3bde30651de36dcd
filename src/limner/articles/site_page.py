"""The page on which all of a site's proposals can be looked over."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from limner.articles.placement import Placement
from limner.articles.plan import Plan
from limner.errors import LimnerError, PictureError
from limner.notices import Wording
from limner.parallel import in_threads
from limner.pictures.credit import credit_text
from limner.pictures.export import export
from limner.pictures.wording import shorten
from limner.progress import count

THUMBNAIL = 360


def proposals_page(
    folder: Path,
    plans: Sequence[Plan],
    skipped: Mapping[Path, str],
    problems: Sequence[LimnerError],
) -> str:
    fact = Wording({})

    def post(plan: Plan) -> dict[str, Any]:
        return {
            "title": plan.open().title or plan.document.stem,
            "path": plan.document.relative_to(folder),
            "figures": [_figure(each, plan.place_of(each)) for each in plan.shown],
            "notes": list(map(fact, plan.notes)),
        }

    templates = FileSystemLoader(Path(__file__).parent)
    environment = Environment(loader=templates, autoescape=True, undefined=StrictUndefined)
    return environment.get_template("site_page.html").render(
        name=folder.name,
        count=count,
        posts=list(in_threads(post, [plan for plan in plans if plan.shown])),
        pictures=sum(len(plan.shown) for plan in plans),
        unmatched=[plan.document.relative_to(folder) for plan in plans if not plan.shown],
        skipped={path.relative_to(folder): why for path, why in skipped.items()},
        problems=list(map(fact, problems)),
        notices=list(dict.fromkeys(notice for plan in plans for notice in plan.notices)),
    )


def _figure(placement: Placement, place: str) -> dict[str, Any]:
    picture = placement.picture
    try:
        source = export(picture, longest=THUMBNAIL).uri
    except PictureError:
        source = ""
    return {
        "source": source,
        "name": picture.page_url if picture.service else picture.path and picture.path.name,
        "caption": placement.figure.caption,
        "alt": placement.figure.alt,
        "credit": credit_text(picture) or "rights unknown",
        "place": place,
        "sentence": shorten(placement.sentence, 220),
        "confidence": f"{placement.confidence:.0%}",
        "cautions": [*placement.cautions, *filter(None, [picture.restrictions])],
    }
