"""A written document as one file, to hand over."""

import io
from pathlib import PurePath
from zipfile import ZIP_DEFLATED, ZipFile

from limner.documents.writing import Rendered


def bundle(rendered: Rendered, name: str) -> tuple[str, bytes]:
    """The name and bytes of the document, or of a ZIP file if it has pictures beside it."""
    if not rendered.files:
        return name, rendered.data
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        archive.writestr(name, rendered.data, ZIP_DEFLATED)
        for path, data in rendered.files.items():
            archive.writestr(path, data)
    return f"{PurePath(name).stem}.zip", packed.getvalue()
