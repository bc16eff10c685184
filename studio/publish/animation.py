"""A played game as an animated GIF, as an umpire saw it."""

import io
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QImage, QPainter

from engine.disk.saving import write_whole
from engine.model.fields import Declared, number
from engine.play.events import Event
from engine.play.game import Game
from studio.publish.drawing import SMOOTH, MapDrawing, Progress, Showing, unwatched, zoom_within
from studio.publish.frame import paint_credit
from studio.render.counters import strong
from studio.render.effects import paint_action, paint_smoke, paint_trails
from studio.render.fonts import SANS, SERIF, fitted, outline
from studio.render.ink import pixels_of
from studio.render.pieces import Pieces

_CAPTION = 56
_MOST_FRAMES = 160
_MOST_PIXELS = 200_000_000
_A_TURN = 4
_LAST_MS = 4000


class AnimationOptions(Declared):
    pixels: int = number(1000, "Longer side (pixels)", 300, 2400)
    seconds: int = number(2, "Seconds a turn", 1, 20)


class Film:
    def __init__(self, game: Game, options: AnimationOptions, progress: Progress = unwatched) -> None:
        self._game = game
        self._options = options
        scenario = game.scenario
        bare = Showing(units=False, objectives=False, numbers=False)
        self._drawing = MapDrawing(scenario, bare, zoom_within(scenario.board, options.pixels))
        self._map = self._drawing.image(lambda done: progress(0))
        self.turns = max(len(game.checkpoints) - 1, 1)
        count = min(self.turns * _A_TURN, _MOST_FRAMES, _MOST_PIXELS // (self._map.width() * self._map.height()))
        eventful = [place for place, pair in enumerate(pairwise(game.moves), 2) if pair[0].events != pair[1].events]
        self.moments = sorted({0, *eventful[:: len(eventful) // count + 1], len(game.moves)})
        """How many moves have been made in each frame."""

    def frame(self, place: int) -> QImage:
        """With the marks of what happened since the frame before."""
        game = self._game.rewound_to(self.moments[place])
        drawing = self._drawing
        before = self.moments[place - 1]
        since = game.events[self._game.moves[before - 1].events if before else 0 :] if place else []
        image = self._map.copy(0, 0, max(self._map.width(), 360), self._map.height() + _CAPTION)
        with QPainter(image) as painter:
            painter.setRenderHints(SMOOTH)
            painter.scale(drawing.zoom, drawing.zoom)
            self._paint_battle(painter, game, () if game.outcome else since)
            painter.resetTransform()
            paint_credit(painter, drawing.board.survey.credit, drawing.pixels)
            self._paint_caption(painter, game, QRect(0, self._map.height(), image.width(), _CAPTION))
        return image

    def _paint_battle(self, painter: QPainter, game: Game, events: Sequence[Event]) -> None:
        drawing = self._drawing
        view = game.view(None)
        grid = self._drawing.board.grid
        pieces = Pieces(grid, drawing.pieces.side_colours, view.counters(), view.flags())
        seen = (drawing.whole, drawing.zoom)
        drawing.territory.paint(painter, *seen, view.sites())
        changes = view.map_changes()
        for at in changes.smoke:
            paint_smoke(painter, grid, at, at in changes.fires)
        paint_trails(painter, grid, events)
        pieces.paint_counters(painter, *seen)
        pieces.paint_flags(painter, *seen)
        drawing.territory.paint_small_sites(painter, *seen, view.sites())
        for event in events:
            paint_action(painter, grid, event.facts, tracers=True)

    def _paint_caption(self, painter: QPainter, game: Game, strip: QRect) -> None:
        scenario = game.scenario
        view = game.view(None)
        colours = self._drawing.style.tileset.colours
        moment = game.outcome.verdict(scenario) if game.outcome else f"{game.ruleset.turn_name} {max(view.turn, 1)}"
        scores = game.outcome.scores if game.outcome else view.scores
        painter.fillRect(strip, QColor(colours.halo))
        lines = [(scenario.about.title, SERIF, colours.ink, 0, 24), (moment, SANS, colours.ink, 0, 46)]
        for (id, side), y in zip(scenario.sides.items(), (24, 46), strict=False):
            ink = strong(self._drawing.pieces.side_colours.side(id)).name()
            lines.append((f"{side.title[:40]}  {scores.get(id, 0):,}", SANS, ink, 1, y))
        for words, family, ink, right, y in lines:
            shape = fitted(outline(words[:80], family, 18, bold=True), strip.width() * (0.36 if right else 0.56))
            x = strip.width() - 12 - shape.boundingRect().right() if right else 12 - shape.boundingRect().left()
            painter.fillPath(shape.translated(x, strip.top() + y), QColor(ink))

    def save(self, path: Path, progress: Progress = unwatched) -> None:
        """The frames share one palette, so that the file need hold only what changes."""
        from PIL import Image

        count = len(self.moments)
        scenario = self._game.scenario

        def still(place: int) -> Image.Image:
            progress(place / count)
            frame = self.frame(place)
            return Image.fromarray(pixels_of(frame)[..., 2::-1].copy())

        palette = still(count // 2).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
        stills = (still(place).quantize(palette=palette, dither=Image.Dither.NONE) for place in range(count))
        lasting = [max(self._options.seconds * 1000 * self.turns // count, 60)] * (count - 1) + [_LAST_MS]
        notes = {
            "duration": lasting,
            "comment": "\n".join([scenario.about.title, *scenario.credits]).encode(errors="replace"),
        }
        next(stills).save(buffer := io.BytesIO(), "GIF", save_all=True, append_images=stills, loop=0, **notes)
        write_whole(path, buffer.getvalue())
