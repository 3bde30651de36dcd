"""Pictures go where a document's site serves them."""

import shutil
import subprocess

import pytest

from limner.documents.model import Figure
from limner.documents.reading import existing_picture_bytes, read_document
from limner.documents.writing import WriteOptions, write_document

NAME = "picture-limner-0123456789abcdef.jpg"


def illustrate(root, files, post, picture, **options):
    for name, text in {**files, post: "---\ntitle: Tides\n---\n\nSome prose.\n"}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    path = root / post
    return write_document(
        read_document(path), [Figure(1, picture)], path, WriteOptions(**options), overwrite=True
    )


@pytest.mark.parametrize(
    ("config", "settings", "post", "folder", "address"),
    [
        ("hugo.toml", "", "content/posts/a.md", "static/images", "/images"),
        ("hugo.toml", "", "content/posts/_index.md", "static/images", "/images"),
        ("hugo.toml", "", "content/a/index.md", "content/a/index-pictures", "index-pictures"),
        ("hugo.toml", "", "README.md", "README-pictures", "README-pictures"),
        ("hugo.json", '{"staticDir": ["files"]}', "content/a.md", "files/images", "/images"),
        ("hugo.toml", "staticDir = '..'", "content/a.md", "content/a-pictures", "a-pictures"),
        ("config/_default/hugo.yaml", "contentDir: text", "text/a.md", "static/images", "/images"),
        ("config.yml", "baseURL: https://a.org/b/", "content/a.md", "static/images", "/b/images"),
        ("config.yml", "port: 80", "content/a.md", "content/a-pictures", "a-pictures"),
        ("_config.yml", "", "_posts/a.md", "assets/images", "{{site.baseurl}}/assets/images"),
        ("mkdocs.yml", "", "docs/a.md", "docs/a-pictures", "a-pictures"),
        ("docusaurus.config.ts", "", "docs/a.mdx", "docs/a-pictures", "a-pictures"),
        (
            ".eleventy.js",
            "c.addPassthroughCopy('src/img'); return {dir: {input: 'src'}}",
            "src/a.md",
            "src/img",
            "/img",
        ),
        (
            "eleventy.config.js",
            'c.addPassthroughCopy({"./public/": "/"})',
            "a.md",
            "public/images",
            "/images",
        ),
    ],
)
def test_where_a_picture_goes(tmp_path, picture, config, settings, post, folder, address):
    assert not illustrate(tmp_path, {config: settings}, post, picture)
    document = read_document(tmp_path / post)
    [figure] = document.pictures
    assert figure.source == f"{address}/{NAME}"
    assert existing_picture_bytes(document, figure) == (tmp_path / folder / NAME).read_bytes()


def test_a_named_folder_gets_its_address(tmp_path, picture):
    illustrate(tmp_path, {"hugo.toml": ""}, "content/a.md", picture, assets=tmp_path / "static/x")
    assert f"](/x/{NAME})" in (tmp_path / "content/a.md").read_text()


def test_a_site_that_serves_no_folder_is_reported(tmp_path, picture):
    [notice] = illustrate(tmp_path, {".eleventy.js": ""}, "a.md", picture)
    assert notice.code == "pictures-not-served"


@pytest.mark.parametrize(
    ("command", "files", "post", "built"),
    [
        (
            ["hugo"],
            {
                "hugo.toml": "baseURL = 'https://a.org/b/'",
                "layouts/_default/single.html": "{{.Content}}",
            },
            "content/posts/a.md",
            "public",
        ),
        (["jekyll", "build"], {"_config.yml": "baseurl: /b"}, "_posts/2020-05-01-a.md", "_site"),
    ],
)
def test_the_real_generator_serves_it(tmp_path, picture, command, files, post, built):
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    illustrate(tmp_path, files, post, picture)
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    [page] = (tmp_path / built).rglob("*.html")
    link = page.read_text().partition('src="/b/')[2].partition('"')[0]
    assert (tmp_path / built / link).is_file()
