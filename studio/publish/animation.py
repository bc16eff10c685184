"""A played game as an animated GIF, as an umpire saw it."""

import io
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from engine.disk.saving import write_whole
from engine.model.calendar import date_in_words
from engine.model.fields import Declared, number
from engine.play.depiction import Depiction
from engine.play.game import Game
from studio.publish.drawing import SMOOTH, MapDrawing, MapOptions, Progress, ignore_progress, zoom_within
from studio.publish.frame import paint_credit
from studio.publish.ground_picture import GroundPicture
from studio.render.changed_ground import changed_ground
from studio.render.counters import deepened
from studio.render.effects import paint_action, paint_smoke, paint_trails
from studio.render.fonts import SANS, SERIF, fitted, outline
from studio.render.ink import pixels_of
from studio.render.pieces import Pieces

_CAPTION_HEIGHT = 56
_CAPTION_MARGIN = 12
_CAPTION_BASELINES = (24, 46)
_LEAST_WIDTH = 360
"""The caption needs this much, however narrow the map."""
_FRAMES_A_TURN = 4
_MOST_FRAMES = 160
_MOST_PIXELS = 200_000_000
"""In all the frames together, which are held in memory at once."""
_SHORTEST_FRAME_MS = 60
_LAST_FRAME_MS = 4000


class AnimationOptions(Declared):
    pixels: int = number(1000, "Longer side (pixels)", 300, 2400)
    seconds: int = number(2, "Seconds a turn", 1, 20)


def _spread_moments(game: Game, count: int) -> list[int]:
    """Numbers of moves at which to show a game: its start, its end, and about `count` at which something happened."""
    eventful = [moves for moves, (last, move) in enumerate(pairwise(game.moves), start=2) if move.events != last.events]
    stride = len(eventful) // count + 1
    return sorted({0, *eventful[::stride], len(game.moves)})


def _lettering(words: str, family: str, widest: float) -> QPainterPath:
    return fitted(outline(words[:80], family, 18, bold=True), widest)


class GameAnimation:
    """The frames of a game's animation. Each is drawn only when asked for, and its map only where it has changed."""

    def __init__(self, game: Game, options: AnimationOptions, progress: Progress = ignore_progress) -> None:
        self._game = game
        self._options = options
        scenario = game.scenario
        bare = MapOptions(units=False, objectives=False, numbers=False)
        self._drawing = MapDrawing(scenario, bare, zoom_within(scenario.board, options.pixels))
        # Reporting lets the work be cancelled, though the map counts for nothing beside the frames.
        self._ground = GroundPicture(self._drawing, lambda _: progress(0))
        self._map = self._ground.image
        self.turns = max(len(game.checkpoints) - 1, 1)
        frames_in_memory = _MOST_PIXELS // (self._map.width() * self._map.height())
        self.moments = _spread_moments(game, min(self.turns * _FRAMES_A_TURN, _MOST_FRAMES, frames_in_memory))
        """How many moves have been made in each frame."""

    def frame(self, place: int) -> QImage:
        """One frame, counted from 0, with the marks of what has happened since the frame before."""
        game = self._game.rewound_to(self.moments[place])
        drawing = self._drawing
        self._ground.follow(changed_ground(game.board, game.view(None).map_changes()))
        image = self._map.copy(0, 0, max(self._map.width(), _LEAST_WIDTH), self._map.height() + _CAPTION_HEIGHT)
        with QPainter(image) as painter:
            painter.setRenderHints(SMOOTH)
            painter.scale(drawing.zoom, drawing.zoom)
            self._paint_battle(painter, game, self._marks(game, place))
            painter.resetTransform()
            paint_credit(painter, drawing.board.survey.credit, drawing.pixels)
            self._paint_caption(painter, game, QRect(0, self._map.height(), image.width(), _CAPTION_HEIGHT))
        return image

    def _marks(self, game: Game, place: int) -> list[Depiction]:
        """What has happened between a frame and the one before it. The opening and the result are left clean."""
        if place == 0 or game.outcome:
            return []
        moves_before = self.moments[place - 1]
        events_before = self._game.moves[moves_before - 1].events if moves_before else 0
        return [game.ruleset.depict(event) for event in game.events[events_before:]]

    def _paint_battle(self, painter: QPainter, game: Game, marks: list[Depiction]) -> None:
        drawing = self._drawing
        grid = drawing.board.grid
        box = drawing.whole
        zoom = drawing.zoom
        view = game.view(None)
        sites = view.sites()
        changes = view.map_changes()
        pieces = Pieces(grid, drawing.pieces.side_colours, view.counters(), view.flags())
        drawing.territory.paint(painter, box, zoom, sites)
        for at in changes.smoke:
            paint_smoke(painter, grid, at, at in changes.fires)
        paint_trails(painter, grid, marks)
        pieces.paint_counters(painter, box, zoom)
        pieces.paint_flags(painter, box, zoom)
        drawing.territory.paint_small_sites(painter, box, zoom, sites)
        for depiction in marks:
            paint_action(painter, grid, depiction, tracers=True)

    def _paint_caption(self, painter: QPainter, game: Game, strip: QRect) -> None:
        """Paint the title and the turn or result on the left, and each side's score on the right."""
        scenario = game.scenario
        colours = self._drawing.style.tileset.colours
        if outcome := game.outcome:
            moment = outcome.verdict(scenario)
            scores: Mapping[str, int] = outcome.scores
        else:
            view = game.view(None)
            moment = f"{game.ruleset.turn_name} {max(view.turn, 1)}"
            if date := date_in_words(scenario, game.ruleset.schema, view.turn):
                moment += f"  ·  {date}"
            scores = view.scores
        painter.fillRect(strip, QColor(colours.halo))

        headings = (scenario.about.title, SERIF), (moment, SANS)
        for (words, family), baseline in zip(headings, _CAPTION_BASELINES, strict=True):
            shape = _lettering(words, family, strip.width() * 0.56)
            x = _CAPTION_MARGIN - shape.boundingRect().left()
            painter.fillPath(shape.translated(x, strip.top() + baseline), QColor(colours.ink))

        for side, baseline in zip(scenario.sides.values(), _CAPTION_BASELINES, strict=False):
            shape = _lettering(f"{side.title[:40]}  {scores.get(side.id, 0):,}", SANS, strip.width() * 0.36)
            x = strip.width() - _CAPTION_MARGIN - shape.boundingRect().right()
            ink = deepened(self._drawing.pieces.side_colours.side(side.id)).name()
            painter.fillPath(shape.translated(x, strip.top() + baseline), QColor(ink))

    def save(self, path: Path, progress: Progress = ignore_progress) -> None:
        """Write the GIF. Its frames share one palette, so that the file need hold only what changes."""
        from PIL import Image

        count = len(self.moments)
        scenario = self._game.scenario

        def still(place: int) -> Image.Image:
            progress(place / count)
            frame = self.frame(place)
            red_green_blue = pixels_of(frame)[..., 2::-1]
            return Image.fromarray(red_green_blue.copy())

        # The 256th colour is left free, to stand for pixels that have not changed.
        palette = still(count // 2).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
        stills = (still(place).quantize(palette=palette, dither=Image.Dither.NONE) for place in range(count))
        frame_ms = max(self._options.seconds * 1000 * self.turns // count, _SHORTEST_FRAME_MS)
        durations = [frame_ms] * (count - 1) + [_LAST_FRAME_MS]
        comment = "\n".join([scenario.about.title, *scenario.credits]).encode(errors="replace")
        gif = io.BytesIO()
        first = next(stills)
        first.save(gif, "GIF", save_all=True, append_images=stills, loop=0, duration=durations, comment=comment)
        write_whole(path, gif.getvalue())
