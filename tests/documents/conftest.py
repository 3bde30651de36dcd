import io

import docx
import pytest
from PIL import Image

from limner.documents.model import Figure, GlossaryEntry
from limner.documents.reading import parse_document
from limner.pictures.export import export
from limner.pictures.licences import Licence
from limner.pictures.record import Picture

CC_BY = Licence("CC BY 4.0", "https://creativecommons.org/licenses/by/4.0/", True, True)


@pytest.fixture(scope="session")
def picture(tmp_path_factory):
    path = tmp_path_factory.mktemp("photos") / "private-name.jpg"
    Image.new("RGB", (120, 90), "teal").save(path)
    return Picture("0123456789abcdef", path, names="private name", creator="Port", licence=CC_BY)


@pytest.fixture(scope="session")
def everywhere(picture):
    """A figure for every place in a document."""

    def figures(document, caption="A harbour at dawn", alt="Boats"):
        places = range(len(document.paragraphs) + 1)
        return [Figure(place, picture, caption, alt) for place in places]

    return figures


@pytest.fixture(scope="session")
def entry(picture):
    def make(word, *forms):
        return GlossaryEntry(word, forms, f"The meaning of {word}.", export(picture), "By Port")

    return make


@pytest.fixture(scope="session")
def saved():
    def save(package):
        file = io.BytesIO()
        package.save(file)
        return file.getvalue()

    return save


@pytest.fixture(scope="session", params=["a.md", "a.mdx", "a.qmd", "a.html", "a.txt", "a.docx"])
def document(request, saved):
    """The same small article in each format."""
    one, two, three = "The café opens early.", "Trawlers come in at dawn.", "A trawler leaves."
    if request.param == "a.docx":
        package = docx.Document()
        package.add_heading("The harbour", 0)
        package.add_paragraph(one)
        package.add_heading("Boats", 1)
        package.add_paragraph(two)
        package.add_paragraph(three)
        return parse_document(saved(package), request.param)
    text = {
        "a.html": f"<html><head></head><body><h1>The harbour</h1>\n<p>{one}</p>\n"
        f"<h2>Boats</h2>\n<p>{two}</p>\n<p>{three}</p></body></html>",
        "a.txt": f"The harbour\n\n{one}\n\nBoats\n\n{two}\n\n{three}\n",
    }.get(request.param, f"# The harbour\n\n{one}\n\n## Boats\n\n{two}\n\n{three}\n")
    return parse_document(text.encode(), request.param)
