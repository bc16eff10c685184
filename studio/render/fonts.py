"""The bundled fonts, so that a map looks the same on every machine. The system's supply any letter that they lack."""

import unicodedata
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontDatabase, QPainterPath, QTextLayout, QTransform

SANS = "Source Sans Pro"
SERIF = "Source Serif Pro"
_FILES = {
    "font_source_sans_pro": ("SourceSansPro", ("Regular", "Bold", "It")),
    "font_source_serif_pro": ("SourceSerifPro", ("Regular", "Bold", "It", "BoldIt")),
}
"""By package: how the names of its files start, and the styles that are used."""
_OUTLINE_SIZE = 64
"""Outlines are taken at this size and then scaled, since a font's size is a whole number."""
_AFTER_CYRILLIC = "\u0530"
_MISSING_GLYPH = 0


@cache
def load_fonts() -> None:
    for package, (stem, styles) in _FILES.items():
        spec = find_spec(package)
        folder = Path(spec.origin).parent / "files" if spec and spec.origin else Path()
        for style in styles:
            QFontDatabase.addApplicationFont(str(folder / f"{stem}-{style}.ttf"))


def font(family: str, pixels: int, bold: bool = False, italic: bool = False) -> QFont:
    load_fonts()
    typeface = QFont([family, SANS])
    typeface.setPixelSize(pixels)
    typeface.setBold(bold)
    typeface.setItalic(italic)
    typeface.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return typeface


def one_line(text: str) -> str:
    """Text with each run of spaces and line breaks made one space."""
    return " ".join(text.split())


def is_european(text: str) -> bool:
    """Whether a text is all Latin, Greek or Cyrillic. Other scripts have no italics, and some join their letters."""
    return all(
        letter < _AFTER_CYRILLIC or not letter.isalpha() or "LATIN" in unicodedata.name(letter, "") for letter in text
    )


@lru_cache(maxsize=1 << 14)
def can_draw(text: str) -> bool:
    """Whether our fonts and the system's, between them, have every letter."""
    layout = QTextLayout(one_line(text), font(SERIF, _OUTLINE_SIZE))
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return not any(_MISSING_GLYPH in run.glyphIndexes() for run in layout.glyphRuns())


@lru_cache(maxsize=2048)
def outline(
    text: str, family: str, size: float, bold: bool = False, italic: bool = False, spacing: float = 0
) -> QPainterPath:
    """Text as a shape, centred on x = 0 with its baseline at y = 0. The shape is shared: do not change it."""
    shrink = size / _OUTLINE_SIZE
    european = is_european(text)
    typeface = font(family, _OUTLINE_SIZE, bold, italic and european)
    if european:
        typeface.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, spacing / shrink)
    path = QPainterPath()
    path.addText(0, 0, typeface, one_line(text))
    path.setFillRule(Qt.FillRule.WindingFill)
    middle = path.boundingRect().center().x()
    return QTransform.fromScale(shrink, shrink).translate(-middle, 0).map(path)


def fitted(path: QPainterPath, width: float) -> QPainterPath:
    """Centred text, narrowed if need be to a width."""
    excess = path.boundingRect().width() / width
    return QTransform.fromScale(1 / excess, 1).map(path) if excess > 1 else path


def starting_at(path: QPainterPath, x: float, y: float) -> QPainterPath:
    """Text moved so that its left edge is at `x` and its baseline at `y`."""
    return path.translated(x - path.boundingRect().left(), y)
