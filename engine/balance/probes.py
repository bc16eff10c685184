"""Trivial players, each of which tries one cheap trick. They serve under any rules that have a commander."""

from engine.balance.approaches import Probe
from engine.play.commander.picture import KnownUnit, Picture
from engine.play.commander.plan import AdoptPlan, Assignment, Plan, Scheme
from engine.play.commander.stakes import Stakes
from engine.play.game import Game
from engine.play.orders import END_TURN, Order
from engine.play.ruleset import Level, Ruleset
from engine.play.victory.exits import Exits
from engine.play.views import View

TRICKS: dict[Probe, str] = {
    "idle": "giving no orders",
    "sit": "never moving",
    "rush": "rushing the objectives",
    "hide": "hiding",
    "exit": "running for the exit",
    "grab": "grabbing the objectives at the last moment",
}
"""What each probe does, as in “it wins by never moving”."""

_LEAVE = "leave"
_DELAYS = 1.5
"""What a grab multiplies its time on the road by, since traffic and the enemy slow it."""


def can_idle(ruleset: Ruleset) -> bool:
    """Whether some rules let a player pass."""
    return any(form.kind == END_TURN for form in ruleset.orders)


def exits_of(game: Game, view: View, unit: str) -> list[int]:
    """The cells from which a unit could leave the map for a goal or for points, now or later."""
    grid = game.scenario.board.grid
    by_goals = [cell for way in Exits(game.scenario).ways_of(unit) for cell in sorted(way.cells)]
    return by_goals + [grid.cell(flag.at) for flag in view.flags() if flag.exit]


def _standing_still(picture: Picture, probe: Probe) -> AdoptPlan:
    """A plan under which the computer moves nothing, and fights from wherever the units are."""
    assignments = [
        Assignment(unit.formation, (unit.id,), "stay", unit.cell, unit.cell, place=unit.cell, threat=picture.enemy_home)
        for unit in picture.units
    ]
    reason = f"It tries to win by {TRICKS[probe]}."
    plan = Plan(picture.knowledge.turn, Scheme("on_the_objectives"), "A cheap trick", reason, tuple(assignments))
    return AdoptPlan(plan=plan, reason=reason)


def _hiding_place(picture: Picture) -> int:
    """The place on the side's own part of the map that is farthest from the enemy and from what is fought for."""
    distance = picture.ground.distance
    dangers = [picture.enemy_home, *(point.cell for point in picture.points)]
    own = [cell for cell in picture.areas.middles if distance(cell, picture.home) < distance(cell, picture.enemy_home)]
    return max(own, key=lambda cell: min(distance(cell, danger) for danger in dangers), default=picture.home)


class ProbePlayer:
    """Plays one seat of one game. Each turn it moves every unit straight towards its goal, and then fights."""

    def __init__(self, game: Game, probe: Probe, level: Level) -> None:
        self._game = game
        self._probe = probe
        self._level = level
        self._picture: Picture | None = None
        self._exits: dict[str, list[int]] = {}
        self._to_move: dict[KnownUnit, int] = {}
        """The goal of each unit that has yet to move in this turn."""
        self._to_leave: list[str] = []

    def order(self) -> Order:
        game = self._game
        decision = game.decision
        assert decision is not None
        if self._probe == "idle":
            return game.order_to_pass() or game.computer_order("weak")
        view = game.view(decision.seat)
        needs_plan = view.plan is None or view.plan.turn != view.turn
        if needs_plan and (picture := game.ruleset.picture(view, decision, self._level)):
            self._begin_turn(picture, view)
            return _standing_still(picture, self._probe)
        return self._leave() or self._move(view) or game.computer_order(self._level, follow_orders=False)

    def _begin_turn(self, picture: Picture, view: View) -> None:
        self._picture = picture
        self._to_move = {}
        self._to_leave = []
        if not view.turn or self._probe == "sit":
            return
        if self._probe == "hide":
            self._to_move = dict.fromkeys(picture.units, _hiding_place(picture))
        elif self._probe == "exit":
            self._make_for_exits(picture, view)
        else:
            self._make_for_objectives(picture)

    def _make_for_exits(self, picture: Picture, view: View) -> None:
        ground = picture.ground
        for unit in picture.units:
            if unit.id not in self._exits:
                cells = exits_of(self._game, view, unit.id)
                self._exits[unit.id] = [cell for cell in cells if ground.passable[ground.place(cell)]]
            if exits := self._exits[unit.id]:
                self._to_move[unit] = min(exits, key=lambda cell: ground.distance(unit.cell, cell))
                if unit.cell in exits:
                    self._to_leave.append(unit.id)

    def _make_for_objectives(self, picture: Picture) -> None:
        """Each fighting unit goes for the nearest that it lacks, but one stays in each that is held."""
        stakes = Stakes(picture)
        unguarded = set(stakes.held)
        for unit in picture.units:
            if unit.cell in unguarded:
                unguarded.remove(unit.cell)
            elif unit.role == "line":
                goals = stakes.wanted or stakes.held
                turns = {cell: picture.turns(unit.kind, unit.pace, unit.cell, cell) for cell in goals}
                goal = min(turns, key=turns.__getitem__)
                if self._probe == "rush" or turns[goal] * _DELAYS + 1 >= stakes.turns_left(goal):
                    self._to_move[unit] = goal

    def _leave(self) -> Order | None:
        if not self._to_leave:
            return None
        form = next(form for form in self._game.ruleset.orders if form.kind == _LEAVE)
        for unit in self._to_leave:
            order = form.model_validate({"unit": unit, "by_exit": True})
            if not self._game.refusal(order):
                self._to_leave.remove(unit)
                return order
        return None

    def _move(self, view: View) -> Order | None:
        """The move of the next unit that can get nearer to its goal. One that cannot move yet is asked again later."""
        for unit in list(self._to_move):
            reach = view.reach(unit.id)
            if not reach:
                continue
            grid = self._game.scenario.board.grid
            cell = self._nearest(unit, [unit.cell, *map(grid.cell, reach)], self._to_move.pop(unit))
            previews = view.previews(unit.id, grid.hex(cell)) if cell != unit.cell else []
            for preview in previews:
                if preview.path and not preview.hostile and not self._game.refusal(preview.order):
                    if cell in self._exits.get(unit.id, ()):
                        self._to_leave.append(unit.id)
                    return preview.order
        return None

    def _nearest(self, unit: KnownUnit, cells: list[int], goal: int) -> int:
        """The one of some cells from which a unit has least far to go."""
        picture = self._picture
        assert picture is not None
        distance = picture.ground.distance
        return min(cells, key=lambda cell: (picture.turns(unit.kind, 1, cell, goal), distance(cell, goal)))
