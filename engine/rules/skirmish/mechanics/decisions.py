"""What the game is waiting for, and the ways to answer."""

from itertools import chain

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
from engine.rules.skirmish.state.game_state import SkirmishState, Vehicle

_END = Option("End the turn", EndTurn)


def can_fire(state: SkirmishState, vehicle: Vehicle) -> bool:
    return bool(duels.targets(state, vehicle)) or capture.refusal(state, vehicle) is None


def capture_warning(state: SkirmishState, vehicle: Vehicle) -> str:
    country = state.scenario.countries[state.territories.post_at[vehicle.cell].owner or ""]
    return f"{state.scenario.units[vehicle.id].title} will fire on the headquarters of {country.title}, and capture it."


def _offer(state: SkirmishState) -> Decision:
    casualty = state.casualties[0]
    scenario = state.scenario
    vehicle = state.vehicles[casualty.unit]
    posts = repairs.offers(state, casualty)
    name = scenario.units[vehicle.id].title
    seat = state.country_seats[vehicle.country]
    hexes = tuple(state.grid.hex(post.cell) for post in posts)
    if casualty.asking:
        prompt = f"{scenario.countries[vehicle.country].title} asks for our shared yard, to rebuild {name}."
        answers = Option("Refuse", Consent, {"agree": False}), Option("Agree", Consent, {"agree": True})
        return Decision(state.country_seats[casualty.asking[0]], "consent", prompt, answers, hexes=hexes[:1])
    if casualty.result == "destroyed":
        options = Option("Write it off", Scrap), Option("Rebuild it", Rebuild)
        return Decision(seat, "rebuild", f"{name} is destroyed, but the yard is free.", options, hexes=hexes[:1])
    depots = (
        Option(f"Repair it at {scenario.board.number(at)}", Repair, {"depot": post.id})
        for post, at in zip(posts, hexes, strict=True)
    )
    prompt = f"{name} is damaged, and a depot is free."
    return Decision(seat, "repair", prompt, (Option("Abandon it", Scrap), *depots), hexes=hexes)


def _firing(state: SkirmishState) -> tuple[Option, ...]:
    announced = [state.vehicles[id] for id in state.now.announced]
    aims = {vehicle.id: duels.targets(state, vehicle) for vehicle in announced}
    choices = {
        "unit": tuple(id for id, targets in aims.items() if targets),
        "target": tuple(vehicle.id for vehicle in sorted({*chain(*aims.values())}, key=lambda vehicle: vehicle.cell)),
    }
    captures = (
        Option(
            f"Fire on HQ {state.scenario.board.number(state.grid.hex(vehicle.cell))}",
            Capture,
            {"unit": vehicle.id},
            warning=capture_warning(state, vehicle),
        )
        for vehicle in announced
        if (post := state.headquarters_at(vehicle.cell)) and post.owner not in state.captured
    )
    return Option("Fire on a unit…", Fire, choices=choices), *captures, _END


def pending(state: SkirmishState) -> Decision:
    """It stays the same throughout movement, so that moves can be taken back."""
    if state.casualties:
        return _offer(state)
    seat = state.country_seats[state.country]
    phase = state.now.phase
    if phase == "setup":
        options: tuple[Option, ...] = Option("Place…", Place), Option("Confirm the set-up", Ready)
        return Decision(seat, phase, "Put your units where you want them, then confirm.", options)
    if phase == "return" and (vehicle := repairs.finished(state)):
        hexes = tuple(map(state.grid.hex, repairs.exits(state, vehicle)))
        options = tuple(Option(f"To {state.scenario.board.number(at)}", Return, {"to": at}) for at in hexes)
        prompt = f"{state.scenario.units[vehicle.id].title} is ready. Choose where it comes out."
        return Decision(seat, phase, prompt, options, hexes=hexes)
    if phase == "orders":
        return Decision(seat, phase, "Ask for your movement orders.", (_END, Option("Movement orders", RequestMoves)))
    if phase == "move":
        some = Option("Announce some…", Announce, choices={"units": tuple(one.id for one in state.acting())})
        options = Option("Move…", Move), Option("Announce all fire", AnnounceAll), some, _END
        return Decision(seat, phase, "Move your units, then announce those that will fire.", options)
    options = _firing(state)
    left = options[0].choices["unit"] or options[2:]
    return Decision(seat, phase, "Fire with your announced units." if left else "No unit has a shot left.", options)
