import re
import shutil
import subprocess

import pytest

from limner.documents.model import Figure
from limner.documents.reading import parse_document
from limner.documents.writing import render

FIRST, LAST = "The boats come in at dawn.", "They leave at dusk."


def read(source, name="a.md"):
    return parse_document(source.encode(), name)


def around(block, name="a.md"):
    return read(f"{FIRST}\n\n{block}\n\n{LAST}\n", name)


def texts(document):
    return [paragraph.text for paragraph in document.paragraphs]


def above_figure(source, place, picture, name="a.md"):
    written = render(read(source, name), [Figure(place, picture)], name).data.decode()
    return written.partition("![](a-pictures")[0].strip()


@pytest.mark.parametrize(
    "block",
    [
        "```\ncode\n\nmore {{< note >}}\n```",
        "    indented code",
        "| a | b |\n|---|---|\n| c | d |",
        "* * *",
        "[link]: https://example.org",
        "[^1]: A footnote.\n\n    Its second paragraph.",
        "<!-- one\n\ntwo -->",
        "<details>\n<summary>More</summary>\n\nHidden prose.\n\n</details>",
        "{{< youtube abc >}}",
        '{{< card\n  title="One" >}}',
        "{{% note %}}\nOne.\n\nTwo.\n{{% /note %}}",
        "{% highlight ruby %}\nputs one\n\nputs two\n{% endhighlight %}",
        "{% include signup.html %}",
        ":::tip Title\n\nOne.\n\n:::",
        "$$\nx = 1\n\ny = 2\n$$",
        "%%\nA private note.\n\nMore.\n%%",
        "![[Another note]]",
        "[TOC]",
        "- [One](#one)\n- [Two](#two)",
        '<Tabs>\n<Tab label="a">\n\nInside.\n\n</Tab>\n</Tabs>',
        "<Chart\n  format={(x) => x}\n\n  data={[1, 2]}\n/>",
        "{/* a comment */}",
        "[![CI](https://img.shields.io/ci.svg)](https://example.org)",
    ],
)
def test_what_is_not_prose(block):
    document = around(block)
    assert (texts(document), document.pictures) == ([FIRST, LAST], ())


@pytest.mark.parametrize(
    ("block", "text"),
    [
        ("Some **bold**,\n[linked](x) `code` &amp; \\*stars.", "Some bold, linked code & *stars."),
        ("- one\n  - two\n\n- three", "one\ntwo\nthree"),
        ("> One.\n>\n> Two.", "One.\nTwo."),
        ('!!! note "Tides"\n\n    They *rise*.\n\n        code', "Tides\nThey rise."),
        ("Tide\n:   A rise.", "Tide\nA rise."),
        ("A stray\0 \x03byte.", "A stray byte."),
        ("> [!NOTE]\n> Mind the gap.", "Mind the gap."),
        ("See [[Tides|the tides]] and [[Moon]].[^1]\n\n[^1]: A note.", "See the tides and Moon."),
        ("{{ site.name }} is here.\n{: .lead}", "is here."),
        ("<Term>Tides</Term> rise.", "Tides rise."),
        ('Read [this]({{< ref "a.md" >}}) and [that]({{ site.url }}/b).', "Read this and that."),
        ("import duties were high.", "import duties were high."),
        ("A line\u2028separator.", "A line separator."),
    ],
)
def test_prose_has_no_markup(block, text):
    assert texts(around(block)) == [FIRST, text, LAST]


@pytest.mark.parametrize(
    ("block", "caption", "alt"),
    [
        ("![Gulls](a.jpg)", "", "Gulls"),
        ('![Gulls](a.jpg "On the pier")', "On the pier", "Gulls"),
        ("![Gulls](a.jpg)\n\n*On the pier*", "On the pier", "Gulls"),
        ("![Gulls](a.jpg)\n_On the pier_", "On the pier", "Gulls"),
        ("![](a.jpg)\n\n**Figure 3.** Gulls", "Figure 3. Gulls", ""),
        ("Fig. 1.2: Gulls\n\n![](a.jpg)", "Fig. 1.2: Gulls", ""),
        ('{{< figure src="a.jpg" alt="Gulls" caption="On the pier" >}}', "On the pier", "Gulls"),
        ("![[a.jpg|300]]", "", ""),
        ('<figure>\n<img src="a.jpg">\n\n<figcaption>Gulls</figcaption>\n</figure>', "Gulls", ""),
        ('<Image src="a.jpg" alt="Gulls" />', "", "Gulls"),
    ],
)
def test_existing_pictures(block, caption, alt):
    document = around(block)
    assert texts(document) == [FIRST, LAST]
    found = [(p.paragraph, p.source, p.caption, p.alt) for p in document.pictures]
    assert found == [(1, "a.jpg", caption, alt)]


def test_prose_about_a_figure_is_not_its_caption():
    assert texts(around("![](a.jpg)\n\nFigure 3 shows gulls."))[1] == "Figure 3 shows gulls."


@pytest.mark.parametrize(
    "top",
    [
        '---\ntitle: "Tides"\ntags: [a]\n---',
        "\ufeff---\ntitle: >-\n  Tides\n\ndraft: true\n---",
        "+++\ntitle = 'Tides'\n+++",
        '{\n  "title": "Tides",\n  "draft": true\n}',
        "---\nlayout: post\n---\n\n# Tides",
        "Tides\n=====",
        "# Tides\n\nimport A from './a'\nexport const b = {\n\n  c: 1\n}",
    ],
)
def test_the_lead_picture_follows_title_and_front_matter(top, picture):
    source = f"{top}\n\n{FIRST}\n"
    document = read(source, "a.mdx")
    assert (document.title, texts(document)) == ("Tides", [FIRST])
    assert document.paragraphs[0].line == top.count("\n") + 3
    assert above_figure(source, 0, picture, "a.mdx") == top


@pytest.mark.parametrize("block", ["- one\n- two", "```\ncode\n```", "> Quoted."])
def test_a_figure_waits_for_the_block_that_is_introduced(block, picture):
    assert above_figure(f"Like so:\n\n{block}\n\n{LAST}", 1, picture) == f"Like so:\n\n{block}"


@pytest.mark.parametrize("block", ["## Heading", "```\nnever closed", "<!-- never closed"])
def test_but_not_for_a_heading_or_an_endless_block(block, picture):
    assert above_figure(f"Like so:\n\n{block}\n", 1, picture) == "Like so:"


def test_a_figure_is_set_apart_from_a_block_that_follows_at_once(picture):
    document = read("# Title\nOne.\n- two\n---\nThree.")
    figures = [Figure(place, picture, "Gulls") for place in range(4)]
    assert texts(read(render(document, figures, "a.md").data.decode())) == ["One.", "two", "Three."]


def test_a_tag_around_the_whole_article_hides_nothing():
    source = f"<Layout>\n\n{FIRST * 3}\n\n{LAST * 3}\n\n</Layout>\n"
    assert texts(read(source, "a.mdx")) == [FIRST * 3, LAST * 3]


def test_a_hard_space_after_a_heading_mark():
    assert around("##\xa0Later").paragraphs[1].heading == "Later"


@pytest.mark.parametrize(
    "whole",
    [
        '!!! note "Tides"\n\n    One.\n\n    Two.',
        "Text.\n???+ tip\n\n    One.\n\n    <!-- An indented comment. -->",
        '=== "A"\n\n    One.\n\n=== "B"\n\n    Two.',
        "Term\n\n:   One.\n\n    Two.\n\nOther term\n\n:   Three.",
        "/// note | Tides\nOne.\n\nTwo.\n///",
        "Text {{< note >}} one.\n\nTwo.\n\nThree {{< /note >}} more.",
        "Text {% if a %} one.\n\nTwo.\n\n{% endif %}",
        "Text <Note>one.\n\n# Two\n\nThree.</Note>",
        "Text $$ x\n\ny $$ more.",
        "Text %% one\n\ntwo %% more.",
        "Text <!-- one\n\ntwo --> more.",
        "Text {{< note body=`one\n\ntwo` >}} more.",
        "\\begin{quote}\nOne.\n\nTwo.\n\\end{quote}",
        "<div markdown>\n\nOne.\n\n<div>\n\nTwo.\n\n</div>\n\nThree.\n\n</div>",
        "{% raw %}\n\nOne.\n\nTwo.\n\n{% endraw %}",
        "::: a\n\n" + "One of many.\n\n" * 40 + ":::",
        "> One.\n\n> Two.",
        "- One\n\n1. Two",
        "- One\n\n[a]: b\n\n- Two",
        "A\n: One.\n\n[a]: b\n\nB\n: Two.",
        "Text\n- that goes on",
        "> Quoted.\n{: .warning}",
        "Like so:\n\n| a |\n|---|\n| b |\n\n: A table's caption",
        "Like so:\n\n```\nx  # (1)!\n```\n\n1. An annotation.",
    ],
)
def test_a_figure_never_stands_inside(whole, everywhere):
    document = around(whole)
    written = render(document, everywhere(document), "a.md").data.decode()
    assert whole in written
    assert written.index("limner-") < written.index(FIRST) < written.index(whole)
    assert written.count("limner-", written.index(LAST)) == 1


def test_tags_in_code_enclose_nothing(picture):
    source = "Write `<div>` or `%%`.\n\nTwo.\n\n    <!-- code\n\nThen `</div>`, `%%` --> end."
    assert len(read(source).paragraphs) == 3
    assert above_figure(source, 1, picture) == "Write `<div>` or `%%`."


def test_the_lead_picture_stays_near_a_title_in_a_wrapper(picture):
    top = "<div align=center>\n\n# Tides\n\n</div>"
    assert above_figure(f"{top}\n\n{FIRST}", 0, picture) == top
    assert above_figure(f"<Layout>\n\n# Tides\n\n{FIRST * 9}\n\n</Layout>", 0, picture) == ""


@pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")
@pytest.mark.parametrize("name", ["a.qmd", "a.Rmd"])
def test_pandoc_prints_a_caption_once_and_as_text(name, picture):
    caption = "Gulls by @ann, [@bo] and `r 1` at $5^2$"
    written = render(read(FIRST, name), [Figure(1, picture, caption, 'A "gull"')], name).data
    page = subprocess.run(["pandoc", "--wrap=none"], input=written, capture_output=True).stdout
    assert re.sub("<[^>]*>", "", page.decode()).count(caption) == 1
    assert b'alt="A &quot;gull&quot;"' in page
    assert b"citation" not in page and b"`" not in written


@pytest.mark.parametrize(
    ("name", "top", "date", "tags"),
    [
        (
            "a.md",
            "---\ndate: 2026-05-01T23:00:00-07:00\ntags: [sea, 'tide pool']\n---",
            "2026-05-01",
            ("sea", "tide pool"),
        ),
        (
            "a.md",
            "---\ndate:\n  created: 2026-05-01\ntags:\n- sea\n- gulls\nx: y\n---",
            "2026-05-01",
            ("sea", "gulls"),
        ),
        (
            "a.md",
            '+++\ndate = 2026-05-01\ntags = [\n  "sea",\n  "a, b"\n]\n+++',
            "2026-05-01",
            ("sea", "a, b"),
        ),
        ("a.md", '{\n  "tags": ["sea"],\n  "date": "May 1, 2026"\n}', "2026-05-01", ("sea",)),
        (
            "a.md",
            "Title: Tides\nDate: 1 May 2026\nTags: sea, gulls",
            "2026-05-01",
            ("sea", "gulls"),
        ),
        ("2026-05-01-a.md", "---\ndate: 01/02/2026\n---", "2026-05-01", ()),
        ("2026-05-01-a/index.md", "", "2026-05-01", ()),
        ("2026-05-01-a/b.md", "---\nlastmod: 2026-06-01\n---", "", ()),
        (
            "a.html",
            '<meta property="article:published_time" content="2026-05-01">',
            "2026-05-01",
            (),
        ),
        ("a.html", "<time datetime=2026-05-01></time><time datetime=2020-01-01></time>", "", ()),
    ],
)
def test_date_and_tags(name, top, date, tags):
    document = read(f"{top}\n\n{FIRST}", name)
    assert (document.date, document.tags, texts(document)) == (date, tags, [FIRST])
    assert document.date_is_stated == bool(date)
