"""A written document as one file, to hand over."""

import io
import stat
import time
from pathlib import PurePath
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from limner.documents.writing import Rendered

_UNIX = 3


def bundle(rendered: Rendered, name: str) -> tuple[str, bytes]:
    """The name and bytes of the document, or of a ZIP file if it has pictures beside it."""
    if not rendered.files:
        return name, rendered.data
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for path, data in {name: rendered.data, **rendered.files}.items():
            member = ZipInfo(path, time.localtime()[:6])
            member.create_system, member.external_attr = _UNIX, (stat.S_IFREG | 0o644) << 16
            archive.writestr(member, data, ZIP_DEFLATED if path == name else ZIP_STORED)
    return f"{PurePath(name).stem}.zip", packed.getvalue()
