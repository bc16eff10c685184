"""A newspaper's page, as any ruleset may print one."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from engine.grid.hexes import Hex
from engine.play.views import Report

Sky = Literal["sun", "cloud", "rain"]


class Story(NamedTuple):
    headline: str
    text: str


class Section(NamedTuple):
    title: str
    stories: tuple[Story, ...]
    table: Report | None = None
    sky: Sky | None = None


@dataclass(frozen=True)
class Newspaper:
    """One edition's front page."""

    name: str
    dateline: tuple[str, ...]
    sections: tuple[Section, ...]
    """The first story of the first section leads the page."""
    scene: Hex
    """The middle of the sketch map."""
    clashes: tuple[Hex, ...]
    caption: str
