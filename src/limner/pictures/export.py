"""Copies for publishing: upright, sRGB, web-sized, with creator and rights and nothing else."""

import html
import io
import re
import unicodedata
from base64 import b64encode
from dataclasses import dataclass
from typing import TYPE_CHECKING

from limner.errors import OutputError, PictureError
from limner.pictures.marks import CREATOR_TOOL, NAME_INFIX
from limner.pictures.record import Picture
from limner.pictures.wording import caption_for, tidy

if TYPE_CHECKING:
    from PIL import Image

MEDIA_TYPES = {".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".png": "image/png"}

_NOTICE_LENGTH = 2000  # A JPEG segment holds 64 kB.
_XMP = (
    '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?><x:xmpmeta xmlns:x="adobe:ns:meta/">'
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/" '
    f'xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:CreatorTool="{CREATOR_TOOL}">'
    '{}</rdf:Description></rdf:RDF></x:xmpmeta><?xpacket end="r"?>'
)
_CREATOR = "<dc:creator><rdf:Seq><rdf:li>{}</rdf:li></rdf:Seq></dc:creator>"
_RIGHTS = '<dc:rights><rdf:Alt><rdf:li xml:lang="x-default">{}</rdf:li></rdf:Alt></dc:rights>'


@dataclass(frozen=True, slots=True)
class Export:
    data: bytes
    suffix: str  # ".jpg" or ".png"
    media_type: str
    width: int
    height: int

    @property
    def uri(self) -> str:
        return data_uri(self.media_type, self.data)


def data_uri(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(data).decode()}"


def export(
    picture: Picture, *, longest: int = 1600, shape: tuple[int, int] | None = None
) -> Export:
    """A copy no larger than `longest`, or of just the size `shape`.

    It is always re-encoded, so nothing private slips through. Word accepts every export.
    """
    from PIL import Image

    from limner.pictures.decoding import decode
    from limner.pictures.files import read_file

    def fitting(width: int, height: int) -> tuple[int, int]:
        scale = min(1, longest / max(width, height))
        scale = min(1, max(shape[0] / width, shape[1] / height)) if shape else scale
        return max(1, round(width * scale)), max(1, round(height * scale))

    if picture.path is None:
        raise PictureError(f"{picture.url or 'The picture'} has not been fetched.")
    try:
        decoded = decode(read_file(picture.path), fitting, Image.Resampling.LANCZOS)
    except PictureError as problem:
        fact = f"Cannot read {picture.path}: {problem}."
        raise PictureError(fact, paths=[picture.path]) from None
    image = decoded.image
    if image.mode == "RGBA" and image.getchannel("A").getextrema() == (255, 255):
        image = image.convert("RGB")
    # JPEG smears the flat colours of diagrams and screenshots.
    flat = getattr(decoded.original, "format", "SVG") in ("PNG", "GIF", "SVG") and _is_flat(image)
    image = _in_shape(image, shape, picture) if shape else image
    suffix = ".png" if image.mode == "RGBA" or flat else ".jpg"
    data = encode(image, suffix, creator=picture.creator or picture.credit, rights=_rights(picture))
    return Export(data, suffix, MEDIA_TYPES[suffix], *image.size)


def _in_shape(image: Image.Image, shape: tuple[int, int], picture: Picture) -> Image.Image:
    """Whole, between margins, if it is a diagram or its licence forbids changes."""
    from PIL import Image

    from limner.pictures import cropping
    from limner.pictures.colour import on_white

    image = on_white(image).convert("RGB")
    ground, on_paper = cropping.ground_of(cropping.overview(image))
    if cropping.may_crop(picture) and not on_paper:
        return cropping.cropped(image, shape)
    scale = min(shape[0] / image.width, shape[1] / image.height)
    width, height = (max(1, round(side * scale)) for side in image.size)
    whole = Image.new("RGB", shape, ground)
    corner = (shape[0] - width) // 2, (shape[1] - height) // 2
    whole.paste(image.resize((width, height), Image.Resampling.LANCZOS), corner)
    return whole


def export_name(picture: Picture, suffix: str) -> str:
    """`<slug>-limner-<id><suffix>`. The slug is from the caption: file names are private."""
    plain = unicodedata.normalize("NFKD", caption_for(picture)).encode("ascii", "ignore").decode()
    slug = "-".join(re.findall("[a-z0-9]+", plain.lower())[:5])[:40].rstrip("-")
    return f"{slug or 'picture'}{NAME_INFIX}{picture.id}{suffix}"


def encode(image: Image.Image, suffix: str, *, creator: str = "", rights: str = "") -> bytes:
    """An sRGB image as a JPEG or PNG file that is marked as Limner's."""
    from PIL import ExifTags, Image, PngImagePlugin

    from limner.pictures.colour import eight_bit, on_white, to_srgb

    media_type = MEDIA_TYPES.get(suffix.lower())
    if media_type is None:
        raise OutputError(f"Cannot write a {suffix} picture. Use .jpg or .png.")
    exif, properties = Image.Exif(), ""
    for tag, template, text in (
        (ExifTags.Base.Artist, _CREATOR, creator),
        (ExifTags.Base.Copyright, _RIGHTS, rights),
    ):
        if text := tidy(text, _NOTICE_LENGTH):
            exif[tag] = text.encode()  # Given a str, Pillow replaces all but ASCII.
            properties += template.format(html.escape(text))
    xmp = _XMP.format(properties)

    image = to_srgb(eight_bit(image), None).copy()
    image.info = {}  # Pillow would carry over comments and profiles.
    file = io.BytesIO()
    exif_data = exif.tobytes() if exif else b""
    if media_type == "image/png":
        chunks = PngImagePlugin.PngInfo()
        chunks.add_itxt("XML:com.adobe.xmp", xmp)
        image.save(file, "PNG", pnginfo=chunks, exif=exif_data, compress_level=4)
    else:
        on_white(image).save(file, "JPEG", quality=86, xmp=xmp.encode(), exif=exif_data)
    return file.getvalue()


def _rights(picture: Picture) -> str:
    parts = [picture.rights, picture.licence.name, picture.licence.url]
    kept = [part for index, part in enumerate(parts) if part not in " ".join(parts[:index])]
    return ", ".join(kept)


def _is_flat(image: Image.Image) -> bool:
    """Whether a few colours cover most of it."""
    from PIL import Image

    sample = image.resize((64, 64), Image.Resampling.NEAREST)
    counts = sorted(count for count, _ in sample.getcolors(64 * 64) or [])
    return sum(counts[-16:]) > 0.7 * 64 * 64
