"""A game on the kernel, as its scenario's triggers, goals and special rules see it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator
from typing import ClassVar, Generic

from engine.grid.hexes import Hex
from engine.model.records import Formation, Worth
from engine.model.triggers import Effect, Force, Offer, SimpleEffect
from engine.play.events import Event
from engine.play.kernel.state import State
from engine.play.special_rules.advice import advised_option
from engine.play.special_rules.choices import ACCEPT, Question
from engine.play.victory.judge import Standing
from engine.play.victory.situation import ABSENT, Situation, UnitStatus


class StandardTriggerHost(ABC, Generic[State]):
    """A ruleset answers the abstract methods. It calls `begin_turn`, `end_turn`, and `fire` after each order."""

    releases_parts: ClassVar[bool] = True
    """Whether part of a reinforcement can be released ahead of the rest."""

    def __init__(self, state: State) -> None:
        self.state = state

    @abstractmethod
    def holds(self, side: str, cells: Collection[int]) -> bool:
        """Whether a side holds a place, and its enemy no part of it."""

    @abstractmethod
    def has_entered(self, side: str, cells: Collection[int]) -> bool:
        """Whether a side has entered a place since the triggers were last looked at."""

    @abstractmethod
    def share_lost(self, side: str) -> float:
        """How much of its force a side has lost, from 0 to 1."""

    @abstractmethod
    def status(self, unit: str) -> UnitStatus:
        """How any of the scenario's units stands."""

    @abstractmethod
    def holder(self, objective: str) -> str | None:
        """The side that holds an objective. Everybody knows this."""

    @abstractmethod
    def scores(self) -> list[int]:
        """Each side's true score."""

    def is_spotted(self, unit: str) -> bool:
        """Whether the enemy of a unit that is on the map knows it to be there."""
        return True

    def share_seen_lost(self, side: str) -> float | None:
        """How much of its force a side is known by its enemy to have lost, or None if the rules tell him no figure."""
        return None

    def points_at_stake(self) -> float:
        """About how many points lie between a great victory and a draw, for the computer to judge a price by."""
        return 100

    def is_blown(self, at: Hex) -> bool:
        """Whether a bridge in a hex, or on one of its sides, is down."""
        return self.state.special.ground.is_blown(at)

    def affect_units(self, effect: Effect) -> Iterable[Event]:
        """Carry out whatever an effect does to units or the weather: `release`, `withdraw`, `supply` and so on."""
        return ()

    def ground_changed(self, effect: Effect, cells: list[int]) -> Iterable[Event]:
        """Whatever else follows once an effect has changed some cells, and the state has taken the new map."""
        return ()

    def end_game(self, winner: str | None) -> None:
        self.state.end("A trigger has ended the game.", winner)

    @property
    def turn(self) -> int:
        return self.state.turn

    @property
    def over(self) -> bool:
        return bool(self.state.ending)

    def begin_turn(self) -> Iterator[Event]:
        """Draw any variants, fire the triggers, and decide which formations are free and which come. Call it first."""
        state = self.state
        yield from state.triggers.draw_variants(self)
        yield from self.fire()
        if not state.ending:
            yield from self.free_formations()
            yield from self._settle_arrivals()

    def fire(self) -> Iterator[Event]:
        """Fire every trigger that is due."""
        return self.state.triggers.fire(self)

    def end_turn(self) -> Iterator[Event]:
        """Judge the goals, which may end the game. Call it once all have moved, before asking for another turn."""
        state = self.state
        if not state.scenario.goals or not state.turn or state.ending:
            return
        judge = state.special.judge
        history = state.special.history
        earlier = set(history.settled)
        judge.end_turn(self.situation(), history)
        standings = self.standings()
        for id, goal in state.scenario.goals.items():
            if standings[id].settled and id not in earlier:
                history.settled[id] = standings[id].met
                is_secret = any(state.scenario.goals[part].secret for part in state.scenario.goals_within(goal))
                readers = [side for side in state.sides if not is_secret or side == goal.side]
                yield self._tell(readers, "goal", {"goal": id, "met": standings[id].met})
        yield from self.fire()
        if not state.ending and (grade := judge.sudden_death(standings)):
            history.sudden_death = grade.id
            state.end("The battle has been decided.")

    def situation(self) -> Situation:
        """The truth, as goals are judged on it."""
        state = self.state
        scores = dict(zip(state.sides, self.scores(), strict=True))
        fired = state.triggers.fired
        return Situation(state.turn, state.board, self.status, self.holder, scores, fired, state.exits, self.cells_of)

    def standings(self, situation: Situation | None = None) -> dict[str, Standing]:
        """How every goal stands, in truth unless another situation is given."""
        special = self.state.special
        return special.judge.standings(situation or self.situation(), special.history, self.state.last_turn)

    def cells_of(self, side: str) -> list[int]:
        """Where a side's units stand."""
        statuses = [self.status(unit.id) for unit in self.state.scenario.units_of_side(side)]
        return [status.cell for status in statuses if status.condition == "active"]

    def statuses(self, force: Force) -> dict[str, UnitStatus]:
        """Of the units that a trigger names, by id, without any that takes no part in the game."""
        statuses = {id: self.status(id) for id in self.state.triggers.units_of(force)}
        return {id: status for id, status in statuses.items() if status != ABSENT}

    def is_met(self, goal: str) -> bool:
        """Whether a goal was settled in its side's favour as some turn ended."""
        return self.state.special.history.settled.get(goal, False)

    def enact(self, effect: Effect) -> Iterator[Event]:
        state = self.state
        special = state.special
        yield from self.affect_units(effect)
        state.standing.obey(effect, state.turn)
        if effect.release:
            yield from self._release(effect.release.formation)
        elif effect.terrain or effect.bridge:
            cells = special.ground.change(effect)
            if cells:
                change = effect.terrain.to if effect.terrain else f"bridge_{effect.bridge and effect.bridge.to}"
                yield state.public("ground", {"at": state.coordinates(cells[0]), "change": change, "hexes": len(cells)})
                state.take_board()
                yield from self.ground_changed(effect, cells)
        elif new := effect.value:
            special.new_worth.setdefault(new.objective, []).append(Worth(side=new.side, points=new.points))
            yield state.public("worth", {"objective": new.objective, "side": new.side, "points": new.points})
        elif effect.length:
            # The turn in hand is always played out.
            turns = max(effect.length.turns, min(state.turn - state.last_turn, 0))
            special.extra_turns += turns
            state.last_turn += turns
            yield state.public("length", {"last_turn": state.last_turn})
        elif effect.choice:
            special.questions.append(Question(effect.choice.side, offer=effect.choice))
        elif effect.end:
            self.end_game(effect.end.winner)

    def _tell(self, sides: Collection[str | None], kind: str, facts: dict[str, object]) -> Event:
        """An event for the seats of some sides, or for everybody if that is both."""
        state = self.state
        if all(side in sides for side in state.sides):
            return state.public(kind, facts)
        seats = [seat for side, id in enumerate(state.sides) if id in sides for seat in state.side_seats[side]]
        return state.private(kind, facts, to=seats)

    def _tell_owner(self, formation: Formation, kind: str) -> Event:
        return self._tell([self.state.scenario.side_of(formation)], kind, {"formation": formation.id})

    def _release(self, id: str) -> Iterator[Event]:
        state = self.state
        special = state.special
        formations = state.scenario.formations_under(id)
        for formation in formations:
            if formation.id in special.fixed.still:
                special.fixed.free(formation.id)
                yield self._tell_owner(formation, "freed")
        # A part has the delay and the entries of the whole.
        if self.releases_parts and (head := state.scenario.arriving_with(id)):
            formations = [head, *formations]
        for formation in formations:
            if formation.id in special.arrivals.uncertain and formation.id not in special.arrivals.released:
                special.arrivals.release(formation.id, state.turn)
                self._decide_entry(formation)

    def free_formations(self) -> Iterator[Event]:
        """Free each fixed formation whose turn has come, or which has sighted the enemy."""
        fixed = self.state.special.fixed
        for formation in list(fixed.still.values()):
            terms = formation.fixed
            assert terms is not None
            is_time = terms.until_turn is not None and terms.until_turn <= self.turn
            if is_time or (terms.sighting is not None and self._has_sighted(formation, terms.sighting)):
                fixed.free(formation.id)
                yield self._tell_owner(formation, "freed")

    def _has_sighted(self, formation: Formation, within: int) -> bool:
        """Whether a formation has been hurt, or its side knows of an enemy within some hexes of it."""
        scenario = self.state.scenario
        grid = self.state.grid
        own = self.statuses(Force(formation=formation.id)).values()
        if any(status.value < status.full_value for status in own):
            return True
        posts = [grid.hex(status.cell) for status in own if status.condition == "active"]
        for enemy in scenario.units_of_side(scenario.enemy_of(scenario.side_of(formation) or "")):
            status = self.status(enemy.id)
            if status.condition == "active" and self.is_spotted(enemy.id):
                at = grid.hex(status.cell)
                if any(grid.distance(post, at) <= within for post in posts):
                    return True
        return False

    def _settle_arrivals(self) -> Iterator[Event]:
        """Decide the entry of each reinforcement that is due next turn, and roll for the delay of each that is due."""
        state = self.state
        arrivals = state.special.arrivals
        arrivals.unrolled = []
        for id, arrival in arrivals.uncertain.items():
            formation = state.scenario.formations[id]
            if arrivals.is_due(id, state.turn + 1):
                self._decide_entry(formation)
            if arrival.delay_chance and arrivals.is_due(id, state.turn) and id not in arrivals.on_time:
                yield from self._roll_for_delay(formation)

    def roll_for_released(self, formations: Iterable[str]) -> Iterator[Event]:
        """Roll for the delay of any of some formations that has been released since the turn began.

        Rules that bring on reinforcements later than `begin_turn` call it first, with those that could then come.
        """
        unrolled = self.state.special.arrivals.unrolled
        if not unrolled:
            return
        for id in formations:
            head = self.state.scenario.arriving_with(id)
            if head and head.id in unrolled:
                unrolled.remove(head.id)
                yield from self._roll_for_delay(head)

    def _roll_for_delay(self, formation: Formation) -> Iterator[Event]:
        arrivals = self.state.special.arrivals
        if self.state.dice.chance(arrivals.uncertain[formation.id].delay_chance / 100):
            yield self._tell_owner(formation, "delayed")
        else:
            arrivals.on_time.append(formation.id)

    def _decide_entry(self, formation: Formation) -> None:
        state = self.state
        special = state.special
        arrival = special.arrivals.uncertain[formation.id]
        side = state.scenario.side_of(formation)
        if not arrival.other_entries or formation.id in special.arrivals.entries:
            return
        question = Question(side or "", formation=formation.id)
        if arrival.entry_chosen_by == "chance" or side is None:
            special.arrivals.entries[formation.id] = state.dice.roll(len(arrival.entries)) - 1
        elif question not in special.questions:
            special.questions.append(question)

    def answer(self, option: int) -> Iterator[Event]:
        """Carry out the answer to the first of the scenario's questions."""
        state = self.state
        question = state.special.questions.pop(0)
        if question.offer:
            yield from self._answer_offer(question.offer, accepted=option == ACCEPT)
        else:
            state.special.arrivals.entries[question.formation] = option
            entry = state.special.arrivals.planned_entry(question.formation)
            yield self._tell([question.side], "entry", {"formation": question.formation, "at": list(entry or ())})
        yield from self.fire()

    def _answer_offer(self, offer: Offer, accepted: bool) -> Iterator[Event]:
        price = offer.price if accepted else 0
        self.state.triggers.awards[offer.side] -= price
        yield self._tell(
            [offer.side], "chosen", {"side": offer.side, "question": offer.question, "yes": accepted, "price": price}
        )
        effects: tuple[SimpleEffect, ...] = offer.then if accepted else offer.otherwise
        yield from self.state.triggers.enact(effects, self)

    def advised_option(self) -> int:
        """How the computer would answer the first of the scenario's questions."""
        state = self.state
        time_left = max(1 - state.turn / max(state.last_turn, 1), 0)
        return advised_option(
            state.scenario, state.special.questions[0], self.status, time_left, self.points_at_stake()
        )
