import re
from dataclasses import replace

import pytest

from limner.documents.model import Figure
from limner.documents.reading import parse_document
from limner.documents.writing import render

PROSE = "The boats leave early."
CREDIT = "By Port, [CC BY 4.0](https://creativecommons.org/licenses/by/4.0/)"


def added(example, picture, caption="Dawn", name="a.md", prefix="/assets/images"):
    text = f"{example}\n\n{PROSE}"
    document = parse_document(text.encode(), name)
    figure = Figure(1, picture, caption, 'A "boat"')
    written = render(document, [figure], name, url_prefix=prefix).data
    again = parse_document(written, name)
    assert [p.text for p in again.paragraphs] == [PROSE]
    assert again.pictures[-1].limner_id == picture.id
    assert again.pictures[-1].caption.startswith(caption)
    return re.sub(r"[\w-]+-limner-\w+", "new", written.decode().removeprefix(text).strip())


@pytest.mark.parametrize(
    ("example", "expected"),
    [
        (
            '{{< figure src="/a.jpg" class="wide" width="9" >}}',
            '{{< figure src="/assets/images/new.jpg" alt="A \\"boat\\""'
            f' caption="Dawn. {CREDIT}" class="wide" >}}}}',
        ),
        (
            '{% include figure.liquid path="assets/img/a.jpg" caption="Mine" %}',
            '{% include figure.liquid path="assets/images/new.jpg" alt="A “boat”"'
            f' caption="Dawn" %}}\n\n*{CREDIT}*',
        ),
        (
            '{% include image.html url="/a.jpg" %}',
            '{% include image.html url="/assets/images/new.jpg" alt="A “boat”" %}'
            f"\n\n*Dawn. {CREDIT}*",
        ),
        # That include adds a folder of its own.
        (
            '{% include image.html file="a.jpg" %}',
            f'![A "boat"](/assets/images/new.jpg)\n\n*Dawn. {CREDIT}*',
        ),
    ],
)
def test_a_new_figure_uses_the_template_of_the_old(picture, example, expected):
    assert added(example, picture) == expected


def test_what_a_template_might_take_for_markup_goes_in_plain_markdown(picture):
    example = '{% include figure.html src="/a.jpg" caption="Mine" %}'
    assert added(example, picture, "<b>{{ x }}").startswith("![A")
    assert "{{ x" not in added('{{< figure src="/a.jpg" >}}', picture, '<b>"{{ x }}')


@pytest.mark.parametrize("name", ["a.md", "a.html"])
def test_a_new_figure_element_has_the_classes_of_the_old(picture, name):
    example = (
        '<figure class="wide"><img class="round wp-image-7 lazyload" src="a.jpg">'
        '<figcaption class="muted">Mine</figcaption></figure>'
    )
    classes = re.findall('class="(.*?)"', added(example, picture, name=name))
    assert classes == ["wide limner-figure", "round", "muted", "limner-credit"]


def test_only_pictures_below_the_first_screen_load_lazily(picture):
    document = parse_document(f"<p>{PROSE}</p><p>{PROSE * 60}</p>".encode(), "a.html")
    early = Figure(1, picture)

    def lazy(figures, **options):
        images = re.findall(
            "<img.*?>", render(document, figures, "a.html", **options).data.decode()
        )
        assert all('width="120" height="90"' in image for image in images)
        return ['loading="lazy"' in image for image in images]

    assert lazy([early, replace(early, paragraph=2)]) == [False, True]
    assert lazy([replace(early, paragraph=2)]) == [True]
    assert lazy([replace(early, paragraph=2)], page=True) == [False]
