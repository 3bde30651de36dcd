"""Is what Limner writes accepted, as it is, by the programs that publish it?

    python benchmarks/publishing.py sites POST.md PHOTOS
    python benchmarks/publishing.py wordpress NODE_FOLDER
    python benchmarks/publishing.py decks NODE_FOLDER [--quarto PATH] [--keep FOLDER]

`sites` runs one command on a new Hugo site and a new Jekyll site, builds them, and checks each
picture, its alt text and og:image. It needs both programs, Jekyll's theme minima, and a post
with front matter.

`wordpress` has WordPress's parser and the editor's validation read posts with a figure at every
place. `decks` renders slides and measures them in Chromium. In NODE_FOLDER, first run:

    npm install --legacy-peer-deps --before 2024-10-15 @wordpress/blocks @wordpress/block-library
        @wordpress/autop react@18 react-dom@18 global-jsdom@24 jsdom@24     # for `wordpress`
    npm install @marp-team/marp-core reveal.js                              # for `decks`
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote, urlsplit

import lxml.html
from PIL import Image
from renderers import write

from limner.documents.model import Figure
from limner.documents.reading import parse_document, read_document
from limner.documents.writing import render, write_document
from limner.pictures.licences import Licence
from limner.pictures.record import Picture

CC_BY = Licence("CC BY 4.0", "https://creativecommons.org/licenses/by/4.0/", True, True)
WORDS = 'Boats & "nets" <b>at</b> *dawn*, left [gallery] -->'

SITES = {
    "hugo": (
        "content/posts/post.md",
        {
            "hugo.toml": 'baseURL = "https://example.org/blog/"',
            "layouts/_default/single.html": '<head>{{ template "_internal/opengraph.html" . }}'
            "</head><body>{{ .Content }}</body>",
        },
        ["hugo", "--quiet", "-d", "built"],
    ),
    "jekyll": (
        "_posts/2024-05-01-post.md",
        {"_config.yml": "url: https://example.org\nbaseurl: /blog\ntheme: minima\n"},
        ["jekyll", "build", "--quiet", "-d", "built"],
    ),
}


def sites(root, arguments):
    text = arguments.post.read_text("utf-8").replace("---\n", "---\nlayout: post\n", 1)
    for name, (post, files, build) in SITES.items():
        site = root / name
        write(site, {post: text, **files})
        options = ["--pictures", arguments.photos.resolve(), "--cover", "-o", post, "--overwrite"]
        subprocess.run([sys.executable, "-m", "limner", "illustrate", post, *options], cwd=site)
        subprocess.run(build, cwd=site, check=True)
        (built,) = (p for p in site.glob("built/**/*.html") if "post" in (p.stem, p.parent.name))
        page = lxml.html.parse(built)

        def size(link, site=site):
            path = site / "built" / unquote(urlsplit(link).path).removeprefix("/blog/")
            return Image.open(path).size if link.count("/blog/") == 1 and path.is_file() else None

        images = page.xpath("//img")
        covers = page.xpath("//meta[@property='og:image']/@content")
        print(
            f"{name}: of {len(read_document(site / post).pictures)} pictures,"
            f" {sum(bool(size(image.get('src'))) for image in images)} are served and"
            f" {sum(bool(image.get('alt')) for image in images)} have alt text;"
            f" og:image {covers} is {[size(link) for link in covers]}"
        )


def node(folder, script, data):
    done = subprocess.run(
        ["node", "-e", f"const input = JSON.parse(require('fs').readFileSync(0));{script}"],
        cwd=folder,
        input=json.dumps(data),
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(done.stderr[-1000:])
    return json.loads(done.stdout.splitlines()[-1])


def photo(root, size=(1600, 1200)):
    path = root / f"{size[0]}x{size[1]}.jpg"
    Image.effect_mandelbrot(size, (-2, -1.2, 1, 1.2), 30).save(path)
    return Picture(f"{size[0]:08}{size[1]:08}", path, creator="The Harbour Trust", licence=CC_BY)


EDITOR = """
require('global-jsdom')();
window.matchMedia = () => ({addListener() {}, addEventListener() {}});
const blocks = require('@wordpress/blocks');
require('@wordpress/block-library').registerCoreBlocks();
const make = blocks.createBlock;
const words = 'The boats leave early, before the gulls.';
const line = () => make('core/paragraph', {content: words});
const all = list => list.flatMap(block => [block, ...all(block.innerBlocks)]);
const finish = result => process.stdout.write(JSON.stringify(result) + '\\n', () => process.exit());
"""
SAVE = """finish([
  line(), make('core/heading', {content: 'Boats'}), make('core/quote', {}, [line(), line()]),
  make('core/list', {}, [make('core/list-item', {content: words})]), make('core/separator'),
  make('core/group', {}, [line(), line()]), make('core/group', {layout: {type: 'flex'}}, [line()]),
  make('core/columns', {}, [make('core/column', {}, [line()]), make('core/column', {}, [line()])]),
  make('core/cover', {url: 'a.jpg'}, [line()]), make('core/media-text', {}, [line()]),
  make('core/details', {summary: 'More'}, [line()]), make('core/more'), make('core/latest-posts'),
  make('core/html', {content: '<p>One.</p><p>Two.</p>'}), make('core/code', {content: 'a = 1'}),
  make('core/shortcode', {text: '[gallery ids="1"]'}), make('core/image', {url: 'a.jpg'}),
  make('core/pullquote', {value: words}),
].map(block => blocks.serialize([block])));"""
PARSE = """finish(input.map(post => all(blocks.parse(post)).map(block => [
  block.name, block.isValid, (block.attributes.url || '').includes('-limner-'),
  block.attributes.alt, String(block.attributes.content || '')])));"""
CLASSIC = "One line,\nand another.\n\n<h2>Boats</h2>\nThey leave.\n\n<em>They return.</em> Late."


def wordpress(root, arguments):
    def illustrated(text):
        document = parse_document(text.encode(), "a.html")
        places = range(len(document.paragraphs) + 1)
        figures = [Figure(place, picture, WORDS, WORDS) for place in places]
        return render(document, figures, "a.html").data.decode(), len(figures)

    picture, kinds = photo(root, (80, 60)), node(arguments.folder, EDITOR + SAVE, None)
    posts = ["\n\n".join([*random.Random(n).sample(kinds, 7), kinds[0]]) for n in range(50)]
    written, counts = zip(*map(illustrated, posts), strict=True)
    parsed = node(arguments.folder, EDITOR + PARSE, [*posts, *written])
    passed = 0
    for before, after, count in zip(parsed[:50], parsed[50:], counts, strict=True):
        own = [block[:4] for block in after if block[2]]
        is_same = [block for block in after if not block[2]] == before
        passed += is_same and own == [["core/image", True, True, WORDS]] * count
    print(f"{passed} of 50 posts keep their blocks, with {sum(counts)} valid image blocks")

    script = "console.log(JSON.stringify(input.map(t => require('@wordpress/autop').autop(t))))"
    pages = node(arguments.folder, script, [CLASSIC, illustrated(CLASSIC)[0]])
    before, after = (re.findall(r"(?s)<p>.*?</p>", page) for page in pages)
    print(f"A classic post keeps its paragraphs: {before == after}")


POINT = "The boats leave the harbour before dawn, and return with the afternoon tide"
DECKS = {
    "marp.md": ("---\nmarp: true\n---\n\n# The harbour\n\nA talk", "\n\n---\n\n"),
    "slides.md": ("# The harbour\n\nA talk", "\n\n---\n\n"),
    "quarto.qmd": ("---\ntitle: The harbour\nformat: revealjs\n---", "\n\n"),
}
MARP = """const {html, css} = new (require('@marp-team/marp-core').Marp)().render(input);
console.log(JSON.stringify(`<meta charset="utf-8"><style>${css}</style>${html}`))"""
REVEAL = """<meta charset="utf-8"><link rel="stylesheet" href="dist/reveal.css">
<link rel="stylesheet" href="dist/theme/black.css"><div class="reveal"><div class="slides">
<section data-markdown><textarea data-template>{}</textarea></section></div></div>
<script src="dist/reveal.js"></script><script src="dist/plugin/markdown.js"></script>
<script>Reveal.initialize({{plugins: [RevealMarkdown], transition: 'none'}})</script>"""
# For each slide with a picture: whether all of it is on the slide, and nothing overlaps.
MEASURE = """async () => {
  const box = element => element.getBoundingClientRect();
  const fits = (frame, parts) => parts.map(box).filter(b => b.height).every((b, n, all) =>
    b.bottom <= frame.bottom + 2 && b.top >= (n ? all[n - 1].bottom : frame.top) - 2);
  if (!window.Reveal) return [...document.querySelectorAll('svg:has(figure)')].map(slide => {
    const content = slide.querySelector('[data-marpit-advanced-background=content]');
    return fits(box(slide), [...content.children]);
  });
  const found = [];
  for (const slide of Reveal.getSlides().filter(slide => slide.querySelector('img'))) {
    Reveal.slide(Reveal.getIndices(slide).h);
    await new Promise(done => setTimeout(done, 400));
    Reveal.layout();
    const image = slide.querySelector('img'), own = box(image);
    const stretch = own.width / own.height * image.naturalHeight / image.naturalWidth;
    const frame = box(document.querySelector('.slides'));
    found.push(fits(frame, [...slide.children]) && Math.abs(stretch - 1) < 0.03
      && Math.max(own.width, own.height) > frame.height / 5);
  }
  return found;
}"""


def decks(root, arguments):
    from playwright.sync_api import sync_playwright

    pictures = [photo(root, size) for size in ((1600, 1200), (900, 1600), (1600, 400))]
    slides = [
        f"## Boats\n\n{f'- {POINT[:length]}{chr(10)}' * points}".strip()
        for length in (25, 80)
        for points in range(1, 10)
    ]
    shutil.copytree(arguments.folder / "node_modules/reveal.js/dist", root / "dist")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, (opening, gap) in DECKS.items():
            write(root, {name: gap.join([opening, *slides])})
            document, page = read_document(root / name), (root / name).with_suffix(".html")
            figures = [
                Figure(p.number, pictures[p.number % 3], "The harbour at dawn", WORDS)
                for p in document.paragraphs
                if p.section in document.free_slides
            ]
            write_document(document, figures, root / name, overwrite=True)
            text = (root / name).read_text("utf-8")
            if name == "quarto.qmd":
                subprocess.run([arguments.quarto, "render", name, "--quiet"], cwd=root, check=True)
            elif name == "marp.md":
                page.write_text(node(arguments.folder, MARP, text), "utf-8")
            else:
                page.write_text(REVEAL.format(text.replace("&", "&amp;")), "utf-8")
            tab = browser.new_page(offline=True)
            tab.goto(page.as_uri())
            tab.wait_for_function("!window.Reveal || Reveal.isReady()")
            fitting = tab.evaluate(MEASURE)
            tab.screenshot(path=page.with_suffix(".png"), full_page=True)
            print(f"{name}: {len(figures)} of {len(slides)} slides get one; {sum(fitting)} fit")
            print(
                *(f"Picture {n} does not.\n" for n, fits in enumerate(fitting, 1) if not fits),
                end="",
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    checks = parser.add_subparsers(required=True)
    for check, names in (sites, ["post", "photos"]), (wordpress, ["folder"]), (decks, ["folder"]):
        own = checks.add_parser(check.__name__)
        for name in names:
            own.add_argument(name, type=Path)
        own.add_argument("--keep", type=Path, help="a new folder to work in")
        own.set_defaults(check=check)
    own.add_argument("--quarto", default="quarto")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        root = (arguments.keep or Path(folder)).resolve()
        root.mkdir(exist_ok=True)
        arguments.check(root, arguments)


if __name__ == "__main__":
    main()
