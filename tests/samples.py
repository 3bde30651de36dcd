"""Makers of test pictures and their metadata."""

import io
import random
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

from PIL import Image, ImageDraw

EXAMPLES = Path(__file__).parent.parent / "examples"


def scene(seed=0, size=(240, 160)):
    """Coloured shapes. Different seeds never look like copies of each other."""
    rng = random.Random(seed)
    width, height = size
    image = Image.new("RGB", size, tuple(rng.randbytes(3)))
    draw = ImageDraw.Draw(image)
    for _ in range(12):
        x, y, reach = rng.random() * width, rng.random() * height, rng.uniform(0.1, 0.3) * width
        draw.ellipse((x - reach, y - reach, x + reach, y + reach), tuple(rng.randbytes(3)))
    return image


def encoded(image, format="JPEG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def save_picture(path, seed=None, size=(240, 160), **options):
    """Write a scene, by default one of its own for each file name, and return its path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scene(ascii(path.name) if seed is None else seed, size).save(path, **options)
    return path


def exif(**tags):
    """For Pillow's `exif=`, from tag names such as ImageDescription and Orientation."""
    from PIL.ExifTags import Base

    block = Image.Exif()
    for name, value in tags.items():
        block[Base[name]] = value
    return block.tobytes()


def xmp(**properties):
    """A packet from names such as dc_description. A list becomes a bag."""
    body = ""
    for name, value in properties.items():
        if isinstance(value, list):
            items = "".join(f"<rdf:li>{escape(item)}</rdf:li>" for item in value)
            content = f"<rdf:Bag>{items}</rdf:Bag>"
        else:
            content = escape(value)
        tag = name.replace("_", ":")
        body += f"<{tag}>{content}</{tag}>"
    return raw_xmp(body)


def raw_xmp(body):
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description '
        'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:cc="http://creativecommons.org/ns#" '
        'xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/" '
        'xmlns:lr="http://ns.adobe.com/lightroom/1.0/" '
        'xmlns:xmpRights="http://ns.adobe.com/xap/1.0/rights/" '
        'xmlns:Iptc4xmpCore="http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/">'
        f"{body}</rdf:Description></rdf:RDF></x:xmpmeta>"
    ).encode()


def with_iptc(jpeg, records, digest=None):
    """Add (number or (record, number), bytes) pairs, and perhaps Photoshop's digest of them."""

    def resource(number, data):
        padding = b"\0" * (len(data) % 2)
        return b"8BIM" + number.to_bytes(2) + b"\0\0" + len(data).to_bytes(4) + data + padding

    numbered = [(n if isinstance(n, tuple) else (2, n), text) for n, text in records]
    block = b"".join(bytes([0x1C, *n]) + len(text).to_bytes(2) + text for n, text in numbered)
    body = b"Photoshop 3.0\0" + resource(0x0404, block)
    if digest:
        body += resource(0x0425, digest)
    return jpeg[:2] + b"\xff\xed" + (len(body) + 2).to_bytes(2) + body + jpeg[2:]


def svg(body, attributes='viewBox="0 0 40 20"'):
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f"{attributes}>{body}</svg>"
    ).encode()


def save_workbook(path, rows, merged=None):
    """The least XLSX file that holds `rows` of text and numbers."""

    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    schemas = "http://schemas.openxmlformats.org"
    relations = f"{schemas}/officeDocument/2006/relationships"
    main = f'xmlns="{schemas}/spreadsheetml/2006/main" xmlns:r="{relations}"'
    link = (
        f'<Relationships xmlns="{schemas}/package/2006/relationships">'
        f'<Relationship Id="r1" Type="{relations}/{{}}" Target="{{}}"/></Relationships>'
    )
    data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
    sheet = f"<sheetData>{data}</sheetData>"
    if merged:
        sheet += f'<mergeCells><mergeCell ref="{merged}"/></mergeCells>'
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("_rels/.rels", link.format("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/_rels/workbook.xml.rels", link.format("worksheet", "worksheets/1.xml"))
        book.writestr(
            "xl/workbook.xml",
            f'<workbook {main}><sheets><sheet name="A" sheetId="1" r:id="r1"/></sheets></workbook>',
        )
        book.writestr("xl/worksheets/1.xml", f"<worksheet {main}>{sheet}</worksheet>")
    return path


def read_all(location):
    """Every picture of a folder or manifest, by key."""
    from limner.sources.local import scan
    from limner.sources.reading import read

    found = scan(location)
    return {listing.key: read(found.root, listing)[0] for listing in found.listings}


def read_rows(path):
    from limner.tables import numbered_rows

    return [row for _, row in numbered_rows(path)]
