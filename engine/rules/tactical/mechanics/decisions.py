"""What a tactical game is waiting for, and the ways to answer."""

from functools import cache

from engine.model.words import counted, titled
from engine.play.orders import Decision, Option
from engine.rules.tactical.mechanics import air
from engine.rules.tactical.schema.orders import (
    Defer,
    Discipline,
    EndGame,
    EndTurn,
    Face,
    Fire,
    Leave,
    Loiter,
    Mount,
    Move,
    Redeploy,
    Rest,
    Strike,
    Write,
)
from engine.rules.tactical.state.game_state import TacticalState

_POSTURES = (
    Option("Face", Face),
    Option("Mount", Mount, {"mounted": True}),
    Option("Dismount", Mount, {"mounted": False}),
    Option("Hold fire", Discipline, {"hold_fire": True}),
    Option("Auto-fire", Discipline, {"hold_fire": False}),
)
_WRITE = Option("Write order", Write)
_END_GAME = Option("End the game", EndGame, warning="The game will end now, and be scored as it stands.")


@cache
def _options(written: bool, advanced: bool) -> tuple[Option, ...]:
    return (
        Option("Move", Move),
        Option("Fire", Fire),
        *_POSTURES,
        Option("Exit", Leave, {"by_exit": True}),
        Option("Flee", Leave, {"by_exit": False}, warning="The unit will leave the map for good."),
        *[_WRITE] * written,
        Option("Done", Rest),
        _END_GAME,
        *([Option("Defer", Defer), Option("Accept", EndTurn)] if advanced else [Option("End turn", EndTurn)]),
    )


def pending(state: TacticalState) -> Decision:
    written = state.settings.written_orders
    advanced = state.settings.advanced_command
    if state.sorties:
        country, aircraft = state.sorties[0]
        left = counted(sum(sortie.country == country for sortie in state.sorties), "strike")
        options = [Option("Direct it", Strike), *[Option("Loiter", Loiter)] * (air.control(state, country) == "full")]
        prompt = f"{titled(aircraft)} aircraft are overhead, with {left} to make. Click a target."
        return Decision(
            state.seat_of_country[country], "air", prompt, (*options, Option("Delegate", Strike, {"at": None}))
        )
    seat, formation = state.waiting[0]
    if not state.turn:
        zoned = any(state.scenario.setup_zone(id) for id, its in state.seat_of.items() if its == seat)
        tasks = ["Arrange your units within their set-up zones."] * zoned + ["Write each unit's order."] * written
        choices = (*[Option("Place", Redeploy), *_POSTURES[:3]] * zoned, *[_WRITE] * written, Option("Ready", EndTurn))
        return Decision(seat, "setup", " ".join(tasks), choices)
    prompt = (
        "Move and fire this formation, then accept or defer."
        if advanced
        else "Move and fire your units, then end the turn."
    )
    return Decision(seat, "orders", prompt, _options(written, advanced), formation or None)
