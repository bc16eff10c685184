"""Campaigns: a designer's linked scenarios, and how far the players of any campaign have got."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from engine.model.fields import Data, Prose
from engine.model.records import Stored
from engine.model.scenario import Scenario
from engine.play.referee import Outcome

Result = Literal["first", "second", "draw"]
"""Which side won, by its place in the scenario, so that scenarios need not agree on ids."""

RESULTS: tuple[Result, ...] = ("first", "second", "draw")
MOST_RANDOM_BATTLES = 8


@dataclass(frozen=True)
class Chapter:
    scenario: Scenario
    following: dict[Result, str] = field(default_factory=dict)
    """The chapter to which each result leads. A result that leads to none ends the campaign."""
    carried: tuple[str, ...] = ()
    """The formations of its scenario that go on to the next, with all that are part of them."""
    unknown: Data = field(default_factory=dict)


class Preface(Stored):
    title: str = "Untitled campaign"
    author: str = ""
    briefing: Prose = ""


@dataclass(frozen=True)
class Campaign:
    """It holds its own copy of each scenario, and starts with the first chapter."""

    about: Preface = field(default_factory=Preface)
    chapters: dict[str, Chapter] = field(default_factory=dict)
    unknown: Data = field(default_factory=dict)

    def with_chapter(self, id: str, chapter: Chapter) -> Self:
        return replace(self, chapters=self.chapters | {id: chapter})

    def without(self, id: str) -> Self:
        kept = {
            key: replace(chapter, following={result: to for result, to in chapter.following.items() if to != id})
            for key, chapter in self.chapters.items()
            if key != id
        }
        return replace(self, chapters=kept)

    def with_scenarios(self, changed: Callable[[Scenario], Scenario]) -> Self:
        """A copy in which each scenario has been put through a function."""
        chapters = {id: replace(chapter, scenario=changed(chapter.scenario)) for id, chapter in self.chapters.items()}
        return replace(self, chapters=chapters)

    def starting_with(self, id: str) -> Self:
        return replace(self, chapters={id: self.chapters[id]} | self.chapters)

    def reachable(self) -> list[str]:
        reached = list(self.chapters)[:1]
        for id in reached:
            reached += [
                to
                for to in dict.fromkeys(self.chapters[id].following.values())
                if to in self.chapters and to not in reached
            ]
        return reached


class Battle(Stored):
    """One that has been fought."""

    title: str
    result: Result
    grade: str
    scores: tuple[int, int]

    @classmethod
    def of(cls, scenario: Scenario, outcome: Outcome) -> Self:
        first, second = scenario.sides
        result: Result = "draw" if outcome.winner is None else "first" if outcome.winner == first else "second"
        # A side that resigns or is wiped out while ahead on points must not gain on the winner by it.
        most = outcome.scores[outcome.winner] if outcome.winner else max(outcome.scores.values())
        scores = min(outcome.scores[first], most), min(outcome.scores[second], most)
        return cls(title=scenario.about.title, result=result, grade=outcome.grade, scores=scores)


@dataclass(frozen=True)
class Progress:
    """Without a `plan`, the campaign is a chain of random battles, fought to a `target` of points."""

    target: int = 0
    plan: Campaign | None = None
    chapter: str = ""
    battles: tuple[Battle, ...] = ()

    def after(self, scenario: Scenario, outcome: Outcome | None) -> Self:
        """With the game in hand counted, if it is over."""
        return replace(self, battles=(*self.battles, Battle.of(scenario, outcome))) if outcome else self

    @property
    def totals(self) -> tuple[int, int]:
        return sum(battle.scores[0] for battle in self.battles), sum(battle.scores[1] for battle in self.battles)

    @property
    def next_chapter(self) -> str | None:
        """Given that the last of the battles was that of `chapter`."""
        chapters = self.plan.chapters if self.plan else {}
        following = chapters[self.chapter].following.get(self.battles[-1].result) if self.chapter in chapters else None
        return following if following in chapters else None

    @property
    def verdict(self) -> Result | None:
        """Just after a battle: who has won the campaign, or None if it goes on.

        A designer's campaign goes to the winner of its last battle, or on points if that is drawn.
        """
        first, second = self.totals
        leader: Result = "draw" if first == second else "first" if first > second else "second"
        if self.plan:
            last = self.battles[-1].result
            return None if self.next_chapter else leader if last == "draw" else last
        decided = max(first, second) >= self.target or len(self.battles) >= MOST_RANDOM_BATTLES
        return leader if decided and leader != "draw" else None
