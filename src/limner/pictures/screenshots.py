"""Screenshots lie among a phone's photos, and often show bookings, messages or bank details."""

import re

from limner.pictures.record import Picture

# The names that systems give them. An iPhone saves photos as HEIC or JPEG, and screenshots as PNG.
_DEFAULT_NAME = re.compile(
    r"(screen[ _-]?(shot|cap\w*)|bildschirmfoto|capture d.{1,3}cran|captura de (pantalla|tela)"
    r"|schermata|scherm\xad?afbeelding|снимок экрана|スクリーンショット|截屏|屏幕截图)"
    r"[ _(-]*(from |vom |du |\d|\.\w+$)|img_e?\d{4}\b.*\.png$",
    re.IGNORECASE,
)
_PHONE_WIDTHS, _PHONE_SHAPES = (640, 1600), (1.95, 2.35)


def is_stray_screenshot(picture: Picture) -> bool:
    """One that its owner has neither described nor named. Limner never chooses it unasked."""
    if picture.service or not picture.path or picture.has_caption or picture.title or picture.tags:
        return False
    return bool(_DEFAULT_NAME.match(picture.path.name)) or (
        picture.path.suffix.lower() == ".png"
        and not picture.names
        and _PHONE_WIDTHS[0] <= picture.width <= _PHONE_WIDTHS[1]
        and _PHONE_SHAPES[0] <= picture.height / picture.width <= _PHONE_SHAPES[1]
    )
