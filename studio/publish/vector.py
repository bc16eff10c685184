"""A picture as SVG. All is shapes but the hill shading and the key, and each symbol is defined once."""

from collections.abc import Callable
from functools import partial
from xml.etree.ElementTree import Element

from PySide6.QtCore import QBuffer, QPointF, QRect, QSize
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator

from engine.formats.markup import element, read_xml, xml_bytes
from engine.grid.hexes import Floats
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from studio.publish.drawing import SMOOTH, MapDrawing, Progress, Showing
from studio.publish.frame import Frame
from studio.render.paint_context import PaintContext
from studio.render.patch import Patch
from studio.render.symbols import paint_variant
from studio.render.terrain import paint_terrain

MOST_HEXES = 12_000
_XLINK = "http://www.w3.org/1999/xlink"
_MARK = "symbols:"
_Scatter = tuple[str, Floats, list[int]]


class _Stencil(PaintContext):
    """Qt has no way to repeat a shape, so this writes a mark where each batch of symbols belongs."""

    batches: list[_Scatter]

    def _paint_symbols(self, kind: str, points: Floats, variants: list[int]) -> None:
        self.painter.setPen("black")
        self.painter.drawText(QPointF(), f"{_MARK}{len(self.batches)}")
        self.batches.append((kind, points, variants))


class _Tracing(MapDrawing):
    batches: list[_Scatter]

    def paint_terrain(self, painter: QPainter, progress: Progress) -> None:
        progress(0.1)
        stencil = _Stencil(painter, Patch(self.board, self.whole), self.style, 1, 1)
        self.batches = stencil.batches = []
        paint_terrain(stencil)
        progress(0.5)


def _traced(size: QSize, paint: Callable[[QPainter], None]) -> Element:
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    buffer = QBuffer()
    generator.setOutputDevice(buffer)
    generator.setViewBox(QRect(0, 0, size.width(), size.height()))
    generator.setResolution(96)
    with QPainter(generator) as painter:
        painter.setRenderHints(SMOOTH)
        paint(painter)
    root = read_xml(bytes(buffer.data().data()))
    for node in reversed(list(root.iter())):
        node.tag = node.tag.rpartition("}")[2]
        node[:] = [child for child in node if len(child) or child.tag not in ("g", "title", "desc", "defs")]
        words = any(child.tag == "text" for child in node) or node.tag == "text"
        node.attrib = {
            key.replace(f"{{{_XLINK}}}", "xlink:"): value
            for key, value in node.attrib.items()
            if (words or not key.startswith("font-")) and value != "matrix(1,0,0,1,0,0)"
        }
    return root


def _place_symbols(root: Element, drawing: _Tracing) -> None:
    symbols = dict[str, Element]()
    colours = drawing.style.tileset.colours
    for mark in [one for one in root.iter("text") if (one.text or "").startswith(_MARK)]:
        kind, points, variants = drawing.batches[int((mark.text or "").removeprefix(_MARK))]
        mark.tag = "g"
        mark.text = None
        mark.attrib = {}
        for (x, y), variant in zip(points.round(1).tolist(), variants, strict=True):
            if (id := f"{kind}{variant}") not in symbols:
                paint = partial(paint_variant, kind=kind, colours=colours, variant=variant)
                symbols[id] = element(None, "g", id=id)
                symbols[id].extend(_traced(QSize(1, 1), paint))
            element(mark, "use", x=x, y=y, **{"xlink:href": f"#{id}"})
    root.insert(0, definitions := element(None, "defs"))
    definitions.extend(symbols.values())


def draw_svg(
    scenario: Scenario, showing: Showing, framed: bool, zoom: float, progress: Progress
) -> tuple[bytes, QSize]:
    if (hexes := scenario.board.grid.size) > MOST_HEXES:
        raise BadInput(f"The largest map that fits an SVG has {MOST_HEXES:,} hexes, not {hexes:,}. Export a PNG.")
    frame = Frame(drawing := _Tracing(scenario, showing, 1), framed)
    root = _traced(frame.size, partial(frame.paint, progress=progress))
    size = frame.size * zoom
    _place_symbols(root, drawing)
    root.attrib |= {"xmlns": "http://www.w3.org/2000/svg", "xmlns:xlink": _XLINK}
    root.attrib |= {"width": str(size.width()), "height": str(size.height())}
    root[:0] = [element(None, "title", scenario.about.title), element(None, "desc", "\n".join(scenario.credits))]
    return xml_bytes(root, indent=""), size
