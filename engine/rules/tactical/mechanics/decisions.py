"""What a tactical game is waiting for, and the ways to answer."""

from functools import cache

from engine.model.words import counted, titled
from engine.play.orders import Decision, Option
from engine.rules.tactical.mechanics.air import strike_control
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
)
_WRITE = Option("Write order", Write)


@cache
def _options_in_play(written_orders: bool, advanced_command: bool) -> tuple[Option, ...]:
    options = [
        Option("Move", Move),
        Option("Fire", Fire),
        *_POSTURES,
        Option("Hold fire", Discipline, {"hold_fire": True}),
        Option("Auto-fire", Discipline, {"hold_fire": False}),
        Option("Exit", Leave, {"by_exit": True}),
        Option("Flee", Leave, {"by_exit": False}, warning="The unit will leave the map for good."),
    ]
    if written_orders:
        options.append(_WRITE)
    options.append(Option("Done", Rest))
    options.append(Option("End the game", EndGame, warning="The game will end now, and be scored as it stands."))
    if advanced_command:
        options += [Option("Defer", Defer), Option("Accept", EndTurn)]
    else:
        options.append(Option("End turn", EndTurn))
    return tuple(options)


def _air_decision(state: TacticalState) -> Decision:
    country, aircraft = state.sorties[0]
    strikes = sum(sortie.country == country for sortie in state.sorties)
    options = [Option("Direct it", Strike)]
    if strike_control(state, country) == "full":
        options.append(Option("Loiter", Loiter))
    options.append(Option("Delegate", Strike, {"at": None}))
    prompt = f"{titled(aircraft)} aircraft are overhead, with {counted(strikes, 'strike')} to make. Click a target."
    return Decision(state.seat_of_country[country], "air", prompt, tuple(options))


def _setup_decision(state: TacticalState, seat: str) -> Decision:
    tasks = []
    options = []
    formations = [id for id, owner in state.seat_of.items() if owner == seat]
    if any(state.scenario.setup_zone(id) for id in formations):
        tasks.append("Arrange your units within their set-up zones.")
        options += [Option("Place", Redeploy), *_POSTURES]
    if state.settings.written_orders:
        tasks.append("Write each unit's order.")
        options.append(_WRITE)
    options.append(Option("Ready", EndTurn))
    return Decision(seat, "setup", " ".join(tasks), tuple(options))


def pending(state: TacticalState) -> Decision:
    """What a game that is not over is waiting for."""
    if state.sorties:
        return _air_decision(state)
    seat, formation = state.waiting[0]
    if not state.turn:
        return _setup_decision(state, seat)
    settings = state.settings
    if settings.advanced_command:
        prompt = "Move and fire this formation, then accept or defer."
    else:
        prompt = "Move and fire your units, then end the turn."
    options = _options_in_play(settings.written_orders, settings.advanced_command)
    return Decision(seat, "orders", prompt, options, formation or None)
