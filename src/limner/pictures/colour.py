"""Any of Pillow's modes and profiles to 8-bit sRGB."""

import io
from functools import lru_cache
from typing import TYPE_CHECKING, cast

from PIL import Image

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform


def eight_bit(image: Image.Image) -> Image.Image:
    """In a mode that can be resampled: L, RGB, RGBA or CMYK."""
    if image.mode[0] in "IF":  # Pillow's own conversion clips instead of scaling.
        deep = image.convert("F")
        peak = cast(float, deep.getextrema()[1])
        white = 65535 if image.mode.startswith("I;16") or peak > 255 else 255 if peak > 1 else 1
        scale = 255 / max(white, peak)
        return deep.point(lambda value: value * scale + 0.5).convert("L")
    if image.has_transparency_data:
        return image if image.mode == "RGBA" else image.convert("RGBA")
    return image if image.mode in ("L", "RGB", "CMYK") else image.convert("RGB")


def to_srgb(image: Image.Image, profile: object) -> Image.Image:
    """RGB or RGBA. Without a usable profile, colours are taken to be sRGB already."""
    if isinstance(profile, bytes) and (transform := _transform(profile, image.mode)):
        return transform.apply(image)
    return image if image.mode in ("RGB", "RGBA") else image.convert("RGB")


def on_white(image: Image.Image) -> Image.Image:
    if image.mode != "RGBA":
        return image
    page = Image.new("RGB", image.size, "white")
    page.paste(image, mask=image)
    return page


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCmsTransform | None:
    from PIL import ImageCms

    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if ImageCms.getProfileDescription(source).startswith("sRGB IEC61966"):
            return None
        target = "RGBA" if mode == "RGBA" else "RGB"
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, target)
    except OSError, ValueError, ImageCms.PyCMSError:
        return None
