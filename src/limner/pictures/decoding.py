"""Picture files to upright sRGB pixels, decoding no more than is needed."""

import io
import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

from PIL import ExifTags, Image, UnidentifiedImageError

from limner.errors import PictureError
from limner.files import reason
from limner.pictures import svg
from limner.pictures.colour import eight_bit, on_white, to_srgb
from limner.pictures.files import read_file
from limner.pictures.heif import heif_formats, is_heif

MAX_PIXELS = 175_000_000  # Just under the point at which Pillow refuses.

Size = tuple[int, int]

_TOO_LARGE = f"larger than the limit of {MAX_PIXELS // 10**6} megapixels"
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "TIFF")
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

# Pillow warns of odd metadata without naming the file. catch_warnings is not thread-safe.
warnings.filterwarnings("ignore", module=r"PIL\.(Image|\w+ImagePlugin)$")


@dataclass(frozen=True, slots=True)
class Decoded:
    image: Image.Image  # Upright and sRGB, in RGB or RGBA.
    full_size: Size  # Of the original, upright.
    original: Image.Image | Element  # Holds the metadata.
    reduced: bool = False  # Whether `original` was decoded at a fraction of its size.

    def covering(self, size: int) -> Image.Image | None:
        """What `open_picture` gives, unless that takes decoding the file again."""
        original = self.original
        if isinstance(original, Element) or (self.reduced and min(original.size) < size):
            return None
        wanted = _covering(size)(*self.full_size)
        turned = (original.width > original.height) != (wanted[0] > wanted[1])
        image = _upright(original, wanted[::-1] if turned else wanted, None, None)
        return on_white(image).copy()  # Which lets go of the file's bytes.


def open_picture(source: Path | bytes, size: int) -> Image.Image:
    """Upright RGB on white, reduced only so far that both sides stay at least `size`."""
    data = source if isinstance(source, bytes) else read_file(source)
    return on_white(decode(data, _covering(size), resample=None).image)


def _covering(size: int) -> Callable[[int, int], Size]:
    def covering(width: int, height: int) -> Size:
        scale = min(1, size / min(width, height))
        return math.ceil(width * scale), math.ceil(height * scale)

    return covering


def open_header(path: Path) -> Image.Image:
    """A picture's size and metadata. Its pixels are not decoded, nor is all of a JPEG read."""
    with path.open("rb") as file:
        if not is_heif(file.read(8)):
            original = Image.open(file, formats=("JPEG", "PNG", "WEBP"))
            original.info.setdefault("exif", b"")  # Or Pillow decodes a PNG to look for it.
            return original
    data = read_file(path)
    return Image.open(io.BytesIO(data), formats=heif_formats(data))


def decode(
    data: bytes, wanted: Callable[[int, int], Size], resample: Image.Resampling | None
) -> Decoded:
    """Decode at the size that `wanted` gives for the full size.

    Without `resample` only cheap reductions are made, and the result may be larger.
    """
    if not data:
        raise PictureError("an empty file")
    try:
        if svg.is_markup(data):
            return _decode_drawing(data, wanted, resample)
        return _decode_raster(data, wanted, resample)
    except PictureError:
        raise
    except UnidentifiedImageError:
        raise PictureError("not a picture, or damaged") from None
    except Image.DecompressionBombError:
        raise PictureError(_TOO_LARGE) from None
    except Exception as problem:  # Decoders raise many types for a damaged file.
        truncated = "truncated" in str(problem).lower()
        raise PictureError("truncated" if truncated else f"damaged ({reason(problem)})") from None


def exif_of(original: Image.Image) -> Image.Exif:
    """Damaged EXIF is no reason to lose a picture."""
    try:
        return original.getexif()
    except Exception:
        return Image.Exif()


def _decode_raster(
    data: bytes, wanted: Callable[[int, int], Size], resample: Image.Resampling | None
) -> Decoded:
    formats = heif_formats(data) if is_heif(data) else _FORMATS
    original = Image.open(io.BytesIO(data), formats=formats)
    if original.width * original.height > MAX_PIXELS:
        raise PictureError(_TOO_LARGE)
    full = original.size
    # A JPEG decodes at 1/2, 1/4 or 1/8. Its last pixels are then partial, and `box` says how far.
    draft = original.draft(None, wanted(*full))
    original.load()
    if not draft:
        full = original.size  # Loading turns a TIFF or HEIC upright.
    if original.format == "GIF":  # Pillow skips a GIF's XMP.
        packet, end, _ = data.partition(b"XMP DataXMP")[2].partition(b"</x:xmpmeta>")
        original.info["xmp"] = packet + end
    image = _upright(original, wanted(*full), resample, draft[1] if draft else None)
    sideways = exif_of(original).get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
    return Decoded(image, full[::-1] if sideways else full, original, original.size != full)


def _upright(
    original: Image.Image,
    size: Size,
    resample: Image.Resampling | None,
    box: tuple[float, float, float, float] | None,
) -> Image.Image:
    image = eight_bit(original)
    if resample is not None:
        image = image.resize(size, resample, box, reducing_gap=3)
    elif (factor := min(image.width // size[0], image.height // size[1])) > 1:
        image = image.reduce(factor)
    image = to_srgb(image, original.info.get("icc_profile"))
    orientation = exif_of(original).get(ExifTags.Base.Orientation)
    return image.transpose(_TURNS[orientation]) if orientation in _TURNS else image


def _decode_drawing(
    data: bytes, wanted: Callable[[int, int], Size], resample: Image.Resampling | None
) -> Decoded:
    drawing = svg.parse_svg(data)
    image = svg.render(drawing, 240)  # Only the renderer knows the drawing's proportions.
    scale = svg.NOMINAL_SIZE / max(image.size)
    full = round(image.width * scale), round(image.height * scale)
    width, height = wanted(*full)
    enlargement = max(width / image.width, height / image.height)
    if enlargement > 1:
        spare = 1 if resample is not None else 1.02  # Rounding must not leave a side short.
        longest = math.ceil(max(image.size) * enlargement * spare)
        image = svg.render(drawing, min(longest, svg.NOMINAL_SIZE))
    if resample is not None:
        image = image.resize((width, height), resample)
    return Decoded(image, full, drawing)
