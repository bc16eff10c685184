"""What every level does alike."""

from engine.play.orders import Decision, Order
from engine.rules.skirmish.mechanics import capture, movement
from engine.rules.skirmish.schema.orders import AnnounceAll, Capture, Consent, Move, Ready, RequestMoves
from engine.rules.skirmish.state.game_state import SkirmishState


def duty(state: SkirmishState, decision: Decision) -> Order | None:
    """It keeps the designer's set-up, agrees with its ally, holds what it has captured and captures what it can."""
    if decision.kind in ("setup", "orders", "consent"):
        return {"setup": Ready(), "orders": RequestMoves(), "consent": Consent(agree=True)}[decision.kind]
    if decision.kind == "move" and (cell := movement.deserted(state)) is not None:
        at = state.grid.hex(cell)
        vehicle = next(one for one in state.acting() if not movement.refusal(state, one, at))
        return Move(unit=vehicle.id, to=at, reason="A captured headquarters must be held.")
    for id in state.now.announced if decision.kind == "fire" else ():
        if capture.refusal(state, state.vehicles[id]) is None:
            return Capture(unit=id, reason="The headquarters is there for the taking.")
    return None


def must_announce(state: SkirmishState) -> AnnounceAll | None:
    return AnnounceAll() if any(capture.refusal(state, vehicle) is None for vehicle in state.acting()) else None
