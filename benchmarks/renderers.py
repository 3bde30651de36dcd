"""With a figure at every place, does a page render as before but for the figures?

    python benchmarks/renderers.py mkdocs|hugo|quarto FOLDER... [--program PATH]

Each page in the folders is rendered by the real program, with and without figures. A page passes
if every figure stands at the top level of its HTML, and the rest is the same. MkDocs needs
pymdown-extensions. Hugo's shortcodes are stand-ins that wrap what they enclose in a <div>.
"""

import argparse
import json
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import lxml.html
from PIL import Image

from limner.documents import front_matter
from limner.documents.model import Figure
from limner.documents.reading import parse_document
from limner.documents.writing import render
from limner.errors import DocumentError
from limner.pictures.record import Picture

CAPTION = "Benchmark figure"
MKDOCS_EXTENSIONS = [
    *("abbr", "admonition", "attr_list", "def_list", "footnotes", "md_in_html"),
    *(f"pymdownx.{name}" for name in ("arithmatex", "critic", "details", "superfences", "tabbed")),
    *(f"pymdownx.blocks.{n}" for n in ("admonition", "caption", "definition", "details", "html")),
    "pymdownx.blocks.tab",
]
# Quarto wraps each heading and what follows it in a section.
TOP_LEVEL = {"html", "body", "main", "section"}


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def mkdocs(root, pages, program):
    theme = {"name": None, "custom_dir": "theme"}
    config = {"site_name": "A", "theme": theme, "markdown_extensions": MKDOCS_EXTENSIONS}
    write(root, {"mkdocs.yml": json.dumps(config), "theme/main.html": "{{ page.content }}"})
    write(root / "docs", {f"{name}.md": text for name, text in pages.items()})
    subprocess.run([program, "build", "-q"], cwd=root, check=True)
    return {name: root / "site" / name / "index.html" for name in pages}


def hugo(root, pages, program):
    everything = "\n".join(pages.values())
    paired = set(re.findall(r"\{\{[<%]\s*/\s*([\w-]+)", everything))
    for name in set(re.findall(r"\{\{[<%]\s*([\w-]+)", everything)):
        wrapper = "<div>\n\n{{ .Inner }}\n\n</div>" if name in paired else name
        write(root, {f"layouts/shortcodes/{name}.html": wrapper})
    config = "[markup.goldmark]\nrenderer.unsafe = true\nparser.attribute.block = true"
    write(root, {"hugo.toml": config, "layouts/_default/single.html": "{{ .Content }}"})
    for name, text in pages.items():  # Front matter would move a page, or leave it out.
        lines = text.split("\n")
        body = "\n".join(lines[front_matter.read(lines).lines :])
        write(root, {f"content/{name}.md": f"---\ntitle: A\n---\n{body}"})
    subprocess.run([program, "--quiet"], cwd=root, check=True)
    return {name: root / "public" / name / "index.html" for name in pages}


def quarto(root, pages, program):
    options = ["--no-execute", "--quiet", "--to", "html", "-M", "minimal:true"]
    for name, text in pages.items():
        # Their code, filters and includes need the packages that they document.
        text = re.sub(r"(?m)^(\s*`{3,}) *\{(python|r)\b.*", r"\1\2", text)
        text = re.sub(r"(?m)^jupyter:.*(\n .*)*|\{\{< *(include|embed).*", "", text)
        write(root, {f"{name}.qmd": text})
        subprocess.run([program, "render", f"{name}.qmd", *options], cwd=root, capture_output=True)
    return {name: root / f"{name}.html" for name in pages}


def without_figures(path):
    """The page's markup, and how many figures were taken from its top level."""
    page = lxml.html.document_fromstring(f"<div></div>{path.read_text(encoding='utf-8')}")
    count = 0
    for image in page.xpath("//img[contains(@src, '-limner-')]"):
        figure = next(a for a in image.iterancestors() if a.getparent().tag in TOP_LEVEL)
        caption = figure.getnext() if figure.tag == "p" else None
        parts = [figure] if caption is None else [figure, caption]
        if "".join(part.text_content() for part in parts).strip() == CAPTION:
            count += 1
            for part in parts:
                part.drop_tree()
    for element in page.xpath("//title | //script | //link | //meta"):
        element.drop_tree()
    return re.sub(r"\s+", "", lxml.html.tostring(page, encoding="unicode")), count


def main():
    renderers = {"mkdocs": mkdocs, "hugo": hugo, "quarto": quarto}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("renderer", choices=renderers)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--program")
    parser.add_argument("--every", type=int, default=1, help="take every Nth page")
    arguments = parser.parse_args()
    suffix = ".qmd" if arguments.renderer == "quarto" else ".md"
    paths = sorted(path for folder in arguments.folders for path in folder.rglob(f"*{suffix}"))
    with TemporaryDirectory() as folder:
        root = Path(folder)
        Image.new("RGB", (80, 80)).save(root / "a.png")
        picture = Picture("0" * 16, root / "a.png")
        before, after, expected = {}, {}, {}
        for number, path in enumerate(paths[:: arguments.every]):
            try:
                document = parse_document(path.read_bytes(), path.name)
            except DocumentError:
                continue
            places = range(len(document.paragraphs) + 1)
            figures = [Figure(place, picture, CAPTION, "Alt") for place in places]
            before[f"p{number}"] = document.data.decode()
            after[f"p{number}"] = render(document, figures, path.name).data.decode()
            expected[f"p{number}"] = path, len(figures)
        build, program = renderers[arguments.renderer], arguments.program or arguments.renderer
        old, new = build(root / "old", before, program), build(root / "new", after, program)
        built = [name for name in expected if old[name].exists()]
        same = 0
        for name in built:
            path, count = expected[name]
            wanted = without_figures(old[name])[0]
            got, found = without_figures(new[name]) if new[name].exists() else ("", 0)
            same += (got, found) == (wanted, count)
            if (got, found) != (wanted, count):
                at = next((n for n, (a, b) in enumerate(zip(got, wanted)) if a != b), 0)  # noqa: B905
                print(f"{path}: {found} of {count} figures; {got[max(0, at - 80) : at + 120]}")
    total = sum(expected[name][1] for name in built)
    print(f"{same} of {len(built)} pages as before, with {total:,} figures")
    print(f"Of {len(expected)} pages with prose, {len(expected) - len(built)} never rendered")


if __name__ == "__main__":
    main()
