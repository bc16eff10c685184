"""A picture as SVG. All is shapes but the hill shading and the key, and each symbol is defined once."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from xml.etree.ElementTree import Element

from PySide6.QtCore import QBuffer, QPointF, QRect, QSize
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator

from engine.formats.markup import element, read_xml, xml_bytes
from engine.grid.hexes import Floats
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from studio.publish.drawing import SMOOTH, MapDrawing, MapOptions, Progress
from studio.publish.frame import Frame
from studio.render.paint_context import PaintContext
from studio.render.patch import Patch
from studio.render.symbols import paint_variant
from studio.render.terrain import paint_terrain

MOST_HEXES = 12_000
_XLINK = "http://www.w3.org/1999/xlink"
_PLACEHOLDER = "symbols:"
_DOTS_PER_INCH = 96
_USELESS_IF_EMPTY = ("g", "title", "desc", "defs")
_NO_TRANSFORM = "matrix(1,0,0,1,0,0)"


class _SymbolBatch(NamedTuple):
    kind: str
    points: Floats
    variants: list[int]


class _SvgPaintContext(PaintContext):
    """Collects symbols instead of painting them. Qt cannot repeat a shape, so a text holds the place of each batch."""

    batches: list[_SymbolBatch]

    def _paint_symbols(self, kind: str, points: Floats, variants: list[int]) -> None:
        self.painter.setPen("black")
        self.painter.drawText(QPointF(), f"{_PLACEHOLDER}{len(self.batches)}")
        self.batches.append(_SymbolBatch(kind, points, variants))


class _SvgMapDrawing(MapDrawing):
    """A map whose terrain is painted as shapes, in one piece."""

    def __init__(self, scenario: Scenario, showing: MapOptions) -> None:
        super().__init__(scenario, showing, zoom=1)
        self.batches: list[_SymbolBatch] = []

    def paint_terrain(self, painter: QPainter, progress: Progress) -> None:
        progress(0.1)
        context = _SvgPaintContext(painter, Patch(self.board, self.whole), self.style, zoom=1, scale=1)
        context.batches = self.batches
        paint_terrain(context)
        progress(0.5)


def _tidy(node: Element) -> None:
    """Drop the namespaces from an element and all within it, and the empty groups and attributes that Qt writes."""
    for child in node:
        _tidy(child)
    node.tag = node.tag.rpartition("}")[2]
    node[:] = [child for child in node if len(child) or child.tag not in _USELESS_IF_EMPTY]
    has_text = node.tag == "text" or any(child.tag == "text" for child in node)
    attributes = {}
    for name, value in node.attrib.items():
        is_unused_font = name.startswith("font-") and not has_text
        if not is_unused_font and value != _NO_TRANSFORM:
            attributes[name.replace(f"{{{_XLINK}}}", "xlink:")] = value
    node.attrib = attributes


def _as_svg(size: QSize, paint: Callable[[QPainter], None]) -> Element:
    """What a function paints, as an SVG element."""
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    buffer = QBuffer()
    generator.setOutputDevice(buffer)
    generator.setViewBox(QRect(0, 0, size.width(), size.height()))
    generator.setResolution(_DOTS_PER_INCH)
    with QPainter(generator) as painter:
        painter.setRenderHints(SMOOTH)
        paint(painter)
    root = read_xml(bytes(buffer.data().data()))
    _tidy(root)
    return root


def _place_symbols(root: Element, drawing: _SvgMapDrawing) -> None:
    """Turn each placeholder into a group that uses its symbols, and define each of those once."""
    definitions = element(None, "defs")
    defined: set[str] = set()
    colours = drawing.style.tileset.colours
    for node in list(root.iter("text")):
        text = node.text or ""
        if not text.startswith(_PLACEHOLDER):
            continue
        batch = drawing.batches[int(text.removeprefix(_PLACEHOLDER))]
        node.tag = "g"
        node.text = None
        node.attrib = {}
        for (x, y), variant in zip(batch.points.round(1).tolist(), batch.variants, strict=True):
            id = f"{batch.kind}{variant}"
            if id not in defined:
                defined.add(id)
                paint = partial(paint_variant, kind=batch.kind, colours=colours, variant=variant)
                element(definitions, "g", id=id).extend(_as_svg(QSize(1, 1), paint))
            element(node, "use", x=x, y=y, **{"xlink:href": f"#{id}"})
    root.insert(0, definitions)


def draw_svg(
    scenario: Scenario, showing: MapOptions, framed: bool, zoom: float, progress: Progress
) -> tuple[bytes, QSize]:
    """An SVG file of a scenario, and its size. The zoom changes that size alone, and not the detail."""
    hexes = scenario.board.grid.size
    if hexes > MOST_HEXES:
        raise BadInput(f"The largest map that fits an SVG has {MOST_HEXES:,} hexes, not {hexes:,}. Export a PNG.")
    drawing = _SvgMapDrawing(scenario, showing)
    frame = Frame(drawing, framed)
    root = _as_svg(frame.size, partial(frame.paint, progress=progress))
    _place_symbols(root, drawing)
    size = frame.size * zoom
    root.set("xmlns", "http://www.w3.org/2000/svg")
    root.set("xmlns:xlink", _XLINK)
    root.set("width", str(size.width()))
    root.set("height", str(size.height()))
    root.insert(0, element(None, "title", scenario.about.title))
    root.insert(1, element(None, "desc", "\n".join(scenario.credits)))
    return xml_bytes(root, indent=""), size
