"""The bundled fonts, so that a map looks the same on every machine."""

from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontDatabase, QPainterPath, QTransform

SANS, SERIF = "Source Sans Pro", "Source Serif Pro"
_FILES = {
    "font_source_sans_pro": ("SourceSansPro", ("Regular", "Bold", "It")),
    "font_source_serif_pro": ("SourceSerifPro", ("Regular", "Bold", "It", "BoldIt")),
}
_OUTLINE_SIZE = 64


@cache
def load_fonts() -> None:
    for package, (stem, styles) in _FILES.items():
        spec = find_spec(package)
        folder = Path(spec.origin).parent / "files" if spec and spec.origin else Path()
        for style in styles:
            QFontDatabase.addApplicationFont(str(folder / f"{stem}-{style}.ttf"))


def font(family: str, pixels: int, bold: bool = False, italic: bool = False) -> QFont:
    load_fonts()
    made = QFont([family, SANS])
    made.setPixelSize(pixels)
    made.setBold(bold)
    made.setItalic(italic)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return made


@lru_cache(maxsize=2048)
def outline(
    text: str, family: str, size: float, bold: bool = False, italic: bool = False, spacing: float = 0
) -> QPainterPath:
    """Text as a shape, centred on x = 0 with its baseline at y = 0. The shape is shared: do not change it."""
    shrink = size / _OUTLINE_SIZE
    large = font(family, _OUTLINE_SIZE, bold, italic)
    large.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, spacing / shrink)
    path = QPainterPath()
    path.addText(0, 0, large, " ".join(text.split()))
    path.setFillRule(Qt.FillRule.WindingFill)
    return QTransform.fromScale(shrink, shrink).translate(-path.boundingRect().center().x(), 0).map(path)


def fitted(path: QPainterPath, width: float) -> QPainterPath:
    """Centred text, narrowed if need be to a width."""
    excess = path.boundingRect().width() / width
    return QTransform.fromScale(1 / excess, 1).map(path) if excess > 1 else path
