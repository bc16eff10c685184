"""Which of the computer's plans Play shows, if any may be shown."""

from engine.play.commander.plan import Plan
from engine.play.design.plan_sketch import PlanSketch, sketch_plan
from studio.workspaces.play.game_history import GameHistory
from studio.workspaces.play.seating import Seating


class ShownPlans:
    """All that shows a plan asks this for it, since a plan is its seat's secret for as long as a match lasts."""

    def __init__(self, history: GameHistory, seating: Seating) -> None:
        self._history = history
        self._seating = seating
        self.is_wanted = False
        self.seat: str | None = None
        """The seat whose plan is asked for, or None for every seat's."""

    @property
    def is_offered(self) -> bool:
        """Whether there is a test game, or a match that is over, in which the computer plays."""
        seating = self._seating
        return not seating.has_secrets and bool(seating.computer_levels)

    @property
    def is_on(self) -> bool:
        return self.is_wanted and self.is_offered

    def plans(self) -> dict[str, Plan | None]:
        """By seat, the plans at the moment on show. A seat that has yet to make one has None."""
        if not self.is_on or self._seating.awaited:
            return {}
        seats = list(self._seating.computer_levels)
        return {seat: self._history.plan_shown(seat) for seat in ([self.seat] if self.seat in seats else seats)}

    def sketches(self) -> list[PlanSketch]:
        """What to draw of the `plans`, from where their units are now."""
        game = self._history.shown
        sketches = []
        for seat, plan in self.plans().items():
            if game and plan:
                places = {counter.id: counter.at for counter in game.view(seat).counters()}
                side = game.scenario.side_of(game.scenario.seats[seat])
                sketches.append(sketch_plan(plan, game.board.grid, side, places))
        return sketches
