"""Campaigns: a designer's linked scenarios, and how far the players of any campaign have got."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from engine.model.fields import Data, Prose
from engine.model.records import Stored, seldom
from engine.model.scenario import Scenario
from engine.play.referee import Outcome

Result = Literal["first", "second", "draw"]
"""Which side won, by its place in the scenario, so that scenarios need not agree on ids."""

RESULTS: tuple[Result, ...] = ("first", "second", "draw")
MOST_RANDOM_BATTLES = 8
"""After so many, a chain of random battles goes to the side that leads, though it is short of the target."""


def _with_namesakes(scenario: Scenario, next_scenario: Scenario) -> tuple[str, ...]:
    """The highest formations of a scenario that have one of the same name on their side in the next."""
    ids: list[str] = []
    for side, next_side in zip(scenario.sides, next_scenario.sides, strict=False):
        titles = {formation.title for formation in next_scenario.formations_of_side(next_side)}
        for formation in scenario.formations_of_side(side):
            _, *superiors = scenario.chain_of_command(formation.id)
            if formation.title in titles and not any(above.title in titles for above in superiors):
                ids.append(formation.id)
    return tuple(ids)


@dataclass(frozen=True)
class Chapter:
    """One scenario of a campaign, and where it leads."""

    scenario: Scenario
    following: dict[Result, str] = field(default_factory=dict)
    """The chapter to which each result leads. A result that leads to none ends the campaign."""
    carried: tuple[str, ...] = ()
    """The formations of its scenario that go on to the next, with all that are part of them."""
    unknown: Data = field(default_factory=dict)
    replacements: int | None = None
    """The percentage of their losses that is made good before the next, or None to leave it to the rule settings."""
    stocks: bool = True
    """Whether a side that sends any formation on takes its stocks too, such as aircraft."""

    def with_scenario(self, scenario: Scenario) -> Self:
        """A copy with another scenario. Formations that this lacks are no longer carried."""
        carried = tuple(id for id in self.carried if id in scenario.formations)
        return replace(self, scenario=scenario, carried=carried)

    def followed_by(self, next_id: str, next_scenario: Scenario) -> Self:
        """A copy whose every result leads to a chapter. If nothing is carried yet, whatever has a namesake there is."""
        carried = self.carried or _with_namesakes(self.scenario, next_scenario)
        return replace(self, following=dict.fromkeys(RESULTS, next_id), carried=carried)

    def with_link(self, result: Result, next_id: str | None) -> Self:
        """A copy in which a result leads to a chapter or, with None, ends the campaign."""
        following = dict(self.following)
        if next_id is None:
            following.pop(result, None)
        else:
            following[result] = next_id
        return replace(self, following=following)


class Preface(Stored):
    """A campaign's title, author and briefing."""

    title: str = "Untitled campaign"
    author: str = ""
    briefing: Prose = ""


@dataclass(frozen=True)
class Campaign:
    """A designer's linked scenarios. It holds its own copy of each, and starts with the first chapter."""

    about: Preface = field(default_factory=Preface)
    chapters: dict[str, Chapter] = field(default_factory=dict)
    unknown: Data = field(default_factory=dict)

    def with_chapter(self, id: str, chapter: Chapter) -> Self:
        """A copy with a chapter added or replaced."""
        return replace(self, chapters=self.chapters | {id: chapter})

    def without(self, id: str) -> Self:
        """A copy without a chapter. Any result that led to it ends the campaign instead."""
        chapters = {}
        for other_id, chapter in self.chapters.items():
            if other_id != id:
                following = {result: next_id for result, next_id in chapter.following.items() if next_id != id}
                chapters[other_id] = replace(chapter, following=following)
        return replace(self, chapters=chapters)

    def with_scenarios(self, changed: Callable[[Scenario], Scenario]) -> Self:
        """A copy in which each scenario has been put through a function."""
        chapters = {id: replace(chapter, scenario=changed(chapter.scenario)) for id, chapter in self.chapters.items()}
        return replace(self, chapters=chapters)

    def starting_with(self, id: str) -> Self:
        """A copy in which a chapter comes first."""
        return replace(self, chapters={id: self.chapters[id]} | self.chapters)

    def reachable(self, start: str | None = None) -> list[str]:
        """The ids of the chapters that some run of results leads to from a start, or from the first. Nearest first."""
        if not self.chapters:
            return []
        reached = [start or next(iter(self.chapters))]
        # The list grows as it is read, so each chapter that is found is searched in its turn.
        for id in reached:
            for next_id in self.links(id).values():
                if next_id not in reached:
                    reached.append(next_id)
        return reached

    def links(self, id: str) -> dict[Result, str]:
        """Where a chapter's results lead, leaving out those that end the campaign."""
        following = self.chapters[id].following
        return {result: following[result] for result in RESULTS if following.get(result) in self.chapters}

    def can_end_from(self, id: str) -> bool:
        """Whether any run of results from a chapter ends the campaign."""
        return any(len(self.links(later)) < len(RESULTS) for later in self.reachable(id))


class Battle(Stored):
    """A battle of a campaign that has been fought, with the first side's score and the second's."""

    title: str
    result: Result
    grade: str
    scores: tuple[int, int]

    @classmethod
    def of(cls, scenario: Scenario, outcome: Outcome) -> Self:
        """The record of a finished game."""
        first, second = scenario.sides
        result: Result
        if outcome.winner is None:
            result = "draw"
        elif outcome.winner == first:
            result = "first"
        else:
            result = "second"
        points = dict(outcome.scores)
        if winner := outcome.winner:
            # A side that resigns, is wiped out or fails in its goals while ahead must not gain on the winner by it.
            loser = scenario.enemy_of(winner)
            points[loser] = min(points[loser], points[winner])
            # Goals may be won without any points, and a campaign of such wins must still have a leader.
            if outcome.goals and points[loser] == points[winner]:
                points[winner] += 1
        scores = points[first], points[second]
        return cls(title=scenario.about.title, result=result, grade=outcome.grade, scores=scores)


class CarriedUnit(Stored):
    """What became of a unit between two battles. The figures are its strength, in points."""

    title: str
    began: int
    lost: int
    replaced: int
    goes_on: int
    experience: str = ""


class CarriedFormation(Stored):
    """What became of a formation between two battles."""

    side: int
    """Its side's place in the scenario."""
    title: str
    units: tuple[CarriedUnit, ...] = ()
    experience: str = ""
    relieved: bool = False
    """Whether it stayed behind, because the next battle could not have been fought with it as it was."""
    is_stocks: bool = seldom(False)
    """Whether it stands for its side's stocks, whose figures are counts of different things and not points."""


@dataclass(frozen=True)
class Progress:
    """How far the players of a campaign have got.

    Without a `plan`, the campaign is a chain of random battles, fought to a `target` of points.
    """

    target: int = 0
    plan: Campaign | None = None
    chapter: str = ""
    battles: tuple[Battle, ...] = ()
    carried: tuple[CarriedFormation, ...] = ()
    """What came into the battle in hand from the one before. Each side is shown only its own."""

    def after(self, scenario: Scenario, outcome: Outcome | None) -> Self:
        """The progress with the game in hand counted, if it is over."""
        if outcome is None:
            return self
        return replace(self, battles=(*self.battles, Battle.of(scenario, outcome)))

    @property
    def totals(self) -> tuple[int, int]:
        """The first side's points from all the battles, and the second's."""
        first = sum(battle.scores[0] for battle in self.battles)
        second = sum(battle.scores[1] for battle in self.battles)
        return first, second

    @property
    def next_chapter(self) -> str | None:
        """The chapter that comes next, or None if none does. The last of the battles must be that of `chapter`."""
        if self.plan is None or self.chapter not in self.plan.chapters:
            return None
        next_id = self.plan.chapters[self.chapter].following.get(self.battles[-1].result)
        return next_id if next_id in self.plan.chapters else None

    @property
    def _leader(self) -> Result:
        """Who is ahead on points."""
        first, second = self.totals
        if first == second:
            return "draw"
        return "first" if first > second else "second"

    @property
    def verdict(self) -> Result | None:
        """Who has won the campaign, or None if it goes on. Ask just after a battle.

        A designer's campaign goes to the winner of its last battle, or on points if that is drawn.
        """
        if self.plan:
            if self.next_chapter:
                return None
            last_result = self.battles[-1].result
            return self._leader if last_result == "draw" else last_result
        can_end = max(self.totals) >= self.target or len(self.battles) >= MOST_RANDOM_BATTLES
        return self._leader if can_end and self._leader != "draw" else None
