"""What every level does alike."""

from engine.play.orders import Decision, Order
from engine.rules.skirmish import capture, movement
from engine.rules.skirmish.orders import AnnounceAll, Capture, Consent, Move, Ready, RequestMoves
from engine.rules.skirmish.war import War


def duty(war: War, decision: Decision) -> Order | None:
    """It keeps the designer's set-up, agrees with its ally, holds what it has captured and captures what it can."""
    if decision.kind in ("setup", "orders", "consent"):
        return {"setup": Ready(), "orders": RequestMoves(), "consent": Consent(agree=True)}[decision.kind]
    if decision.kind == "move" and (cell := movement.deserted(war)) is not None:
        at = war.grid.hex(cell)
        vehicle = next(one for one in war.acting() if not movement.refusal(war, one, at))
        return Move(unit=vehicle.id, to=at, reason="A captured headquarters must be held.")
    for id in war.now.announced if decision.kind == "fire" else ():
        if capture.refusal(war, war.vehicles[id]) is None:
            return Capture(unit=id, reason="The headquarters is there for the taking.")
    return None


def must_announce(war: War) -> AnnounceAll | None:
    return AnnounceAll() if any(capture.refusal(war, one) is None for one in war.acting()) else None
