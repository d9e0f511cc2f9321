"""A picture or an animation, which a notebook shows."""

from __future__ import annotations

import binascii
import os
from typing import NamedTuple

from . import _zife


class Image(NamedTuple):
    """The bytes of a file, and its format: "png", "gif" or "apng"."""

    data: bytes
    format: str

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file. An old one is replaced only once the new one is whole."""
        _zife.write_file(path, self.data)

    def __repr__(self) -> str:
        return f"<zife.Image: {self.format}, {len(self.data):,} bytes>"

    def _repr_png_(self) -> bytes | None:
        return None if self.format == "gif" else self.data

    def _repr_html_(self) -> str | None:
        if self.format != "gif":
            return None
        text = binascii.b2a_base64(self.data, newline=False).decode()
        return f'<img alt="An animation of cells" src="data:image/gif;base64,{text}">'
