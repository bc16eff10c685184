"""What is carried by dragging from one panel to another."""

import json

from PySide6.QtCore import QMimeData

from engine.model.fields import Data

_MIME_TYPE = "application/x-hexfront-drag"


def to_mime_data(content: Data) -> QMimeData:
    """Some plain data, in the form that a drag carries."""
    mime_data = QMimeData()
    mime_data.setData(_MIME_TYPE, json.dumps(content).encode())
    return mime_data


def from_mime_data(mime_data: QMimeData) -> Data:
    """The data that a drag carries, which is empty if it did not come from the studio."""
    if not mime_data.hasFormat(_MIME_TYPE):
        return {}
    content: Data = json.loads(bytes(mime_data.data(_MIME_TYPE).data()))
    return content
