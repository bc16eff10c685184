"""What is carried by dragging from one panel to another."""

import json

from PySide6.QtCore import QMimeData

from engine.model.fields import Data

PARCEL = "application/x-hexfront-drag"


def packed(content: Data) -> QMimeData:
    carried = QMimeData()
    carried.setData(PARCEL, json.dumps(content).encode())
    return carried


def opened(carried: QMimeData) -> Data:
    """Empty if it did not come from the studio."""
    return json.loads(bytes(carried.data(PARCEL).data())) if carried.hasFormat(PARCEL) else {}
