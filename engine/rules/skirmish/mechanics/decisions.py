"""What the game is waiting for, and the ways to answer."""

from engine.play.kernel.leaving import Leave
from engine.play.orders import Decision, Option
from engine.rules.skirmish.mechanics import capture, duels, repairs
from engine.rules.skirmish.schema.orders import (
    Announce,
    AnnounceAll,
    Capture,
    Consent,
    EndTurn,
    Fire,
    Move,
    Place,
    Ready,
    Rebuild,
    Repair,
    RequestMoves,
    Return,
    Scrap,
)
from engine.rules.skirmish.state.game_state import Casualty, SkirmishState
from engine.rules.skirmish.state.vehicles import Vehicle

_END = Option("End the turn", EndTurn)


def can_fire(state: SkirmishState, vehicle: Vehicle) -> bool:
    """Whether a unit has an enemy to fire on, or a headquarters to capture."""
    return bool(duels.targets(state, vehicle)) or capture.refusal(state, vehicle) is None


def capture_warning(state: SkirmishState, vehicle: Vehicle) -> str:
    """What a player confirms before a unit captures the headquarters that it stands on."""
    country = state.scenario.countries[capture.besieged(state, vehicle) or ""]
    return f"{state.scenario.units[vehicle.id].title} will fire on the headquarters of {country.title}, and capture it."


def deciding_seat(state: SkirmishState) -> str:
    """The seat that a game is waiting for. A duel's reports come before the rest of the turn."""
    if not state.casualties:
        return state.country_seats[state.country]
    casualty = state.casualties[0]
    if casualty.asking:
        return state.country_seats[casualty.asking[0]]
    return state.country_seats[state.vehicles[casualty.unit].country]


def _casualty_decision(state: SkirmishState, seat: str, casualty: Casualty) -> Decision:
    """Whether to repair a unit, to rebuild it, or to let an ally rebuild it."""
    scenario = state.scenario
    name = scenario.units[casualty.unit].title
    offers = repairs.offers(state, casualty)
    hexes = tuple(state.grid.hex(installation.cell) for installation in offers)
    if casualty.asking:
        owner = scenario.countries[state.vehicles[casualty.unit].country]
        prompt = f"{owner.title} asks for our shared yard, to rebuild {name}."
        answers = Option("Refuse", Consent, {"agree": False}), Option("Agree", Consent, {"agree": True})
        return Decision(seat, "consent", prompt, answers, hexes=hexes[:1])
    if casualty.result == "destroyed":
        options = Option("Write it off", Scrap), Option("Rebuild it", Rebuild)
        return Decision(seat, "rebuild", f"{name} is destroyed, but the yard is free.", options, hexes=hexes[:1])
    depots = [
        Option(f"Repair it at {scenario.board.number(at)}", Repair, {"depot": depot.id})
        for depot, at in zip(offers, hexes, strict=True)
    ]
    prompt = f"{name} is damaged, and a depot is free."
    return Decision(seat, "repair", prompt, (Option("Abandon it", Scrap), *depots), hexes=hexes)


def _return_decision(state: SkirmishState, seat: str, vehicle: Vehicle) -> Decision:
    hexes = tuple(map(state.grid.hex, repairs.exits(state, vehicle)))
    options = tuple(Option(f"To {state.scenario.board.number(at)}", Return, {"to": at}) for at in hexes)
    prompt = f"{state.scenario.units[vehicle.id].title} is ready. Choose where it comes out."
    return Decision(seat, "return", prompt, options, hexes=hexes)


def _move_decision(state: SkirmishState, seat: str) -> Decision:
    """The decision during movement. No move changes it, so that moves can be taken back."""
    units = tuple([vehicle.id for vehicle in state.acting()])
    announce_some = Option("Announce some…", Announce, choices={"units": units})
    options = [Option("Move…", Move), Option("Announce all fire", AnnounceAll), announce_some]
    if any(way.side == state.side for way in state.exits.ways.values()):
        options.append(Option("Leave the map", Leave, listed=False))
    return Decision(seat, "move", "Move your units, then announce those that will fire.", (*options, _END))


def _fire_decision(state: SkirmishState, seat: str) -> Decision:
    announced = [state.vehicles[id] for id in state.now.announced]
    on_installations = [state.occupants[cell] for cell in state.territories.installation_at if cell in state.occupants]
    # This is `duels.targets` for all of them at once, since in a large war hundreds are announced.
    sheltered = {vehicle for vehicle in on_installations if duels.is_sheltered(state, vehicle)}
    lines = {vehicle.id: state.lines_of_fire(vehicle) for vehicle in announced if vehicle not in sheltered}
    targets = {enemy for enemy in set().union(*lines.values()) - sheltered if enemy.status == "active"}
    if not state.settings.concentrated_fire:
        targets.difference_update(map(state.vehicles.get, state.now.fired_on))
    firers = [id for id, enemies in lines.items() if not targets.isdisjoint(enemies)]
    captures = []
    for vehicle in announced:
        if vehicle.cell in state.territories.installation_at and capture.besieged(state, vehicle) is not None:
            label = f"Fire on HQ {state.scenario.board.number(state.grid.hex(vehicle.cell))}"
            captures.append(Option(label, Capture, {"unit": vehicle.id}, warning=capture_warning(state, vehicle)))
    # The order of battle could give away a concealed type, and the order of cells cannot.
    target_ids = tuple(target.id for target in sorted(targets, key=lambda target: target.cell))
    fire = Option("Fire on a unit…", Fire, choices={"unit": tuple(firers), "target": target_ids})
    prompt = "Fire with your announced units." if firers or captures else "No unit has a shot left."
    return Decision(seat, "fire", prompt, (fire, *captures, _END))


def pending(state: SkirmishState) -> Decision:
    """What a game that is not over is waiting for."""
    seat = deciding_seat(state)
    if state.casualties:
        return _casualty_decision(state, seat, state.casualties[0])
    phase = state.now.phase
    if phase == "setup":
        options = Option("Place…", Place), Option("Confirm the set-up", Ready)
        return Decision(seat, phase, "Put your units where you want them, then confirm.", options)
    if phase == "return" and (vehicle := repairs.finished(state)):
        return _return_decision(state, seat, vehicle)
    if phase in ("question", "orders"):
        return Decision(
            seat, "orders", "Ask for your movement orders.", (_END, Option("Movement orders", RequestMoves))
        )
    if phase == "move":
        return _move_decision(state, seat)
    return _fire_decision(state, seat)
