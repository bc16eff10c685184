"""What the game is waiting for, and the ways to answer."""

from itertools import chain

from engine.play.orders import Decision, Option
from engine.rules.skirmish import capture, duels, workshops
from engine.rules.skirmish.orders import (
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
from engine.rules.skirmish.war import Vehicle, War

_END = Option("End the turn", EndTurn)


def can_fire(war: War, vehicle: Vehicle) -> bool:
    return bool(duels.targets(war, vehicle)) or capture.refusal(war, vehicle) is None


def capture_warning(war: War, vehicle: Vehicle) -> str:
    country = war.scenario.countries[war.realm.post_at[vehicle.cell].owner or ""]
    return f"{war.scenario.units[vehicle.id].title} will fire on the headquarters of {country.title}, and capture it."


def _offer(war: War) -> Decision:
    casualty, scenario = war.casualties[0], war.scenario
    vehicle, posts = war.vehicles[casualty.unit], workshops.offers(war, casualty)
    name, seat = scenario.units[vehicle.id].title, war.country_seats[vehicle.country]
    hexes = tuple(war.grid.hex(post.cell) for post in posts)
    if casualty.asking:
        prompt = f"{scenario.countries[vehicle.country].title} asks for our shared yard, to rebuild {name}."
        answers = Option("Refuse", Consent, {"agree": False}), Option("Agree", Consent, {"agree": True})
        return Decision(war.country_seats[casualty.asking[0]], "consent", prompt, answers, hexes=hexes[:1])
    if casualty.result == "destroyed":
        options = Option("Write it off", Scrap), Option("Rebuild it", Rebuild)
        return Decision(seat, "rebuild", f"{name} is destroyed, but the yard is free.", options, hexes=hexes[:1])
    repairs = (
        Option(f"Repair it at {scenario.board.number(at)}", Repair, {"depot": post.id})
        for post, at in zip(posts, hexes, strict=True)
    )
    prompt = f"{name} is damaged, and a depot is free."
    return Decision(seat, "repair", prompt, (Option("Abandon it", Scrap), *repairs), hexes=hexes)


def _firing(war: War) -> tuple[Option, ...]:
    announced = [war.vehicles[id] for id in war.now.announced]
    aims = {one.id: duels.targets(war, one) for one in announced}
    choices = {
        "unit": tuple(id for id, targets in aims.items() if targets),
        "target": tuple(one.id for one in sorted({*chain(*aims.values())}, key=lambda one: one.cell)),
    }
    captures = (
        Option(
            f"Fire on HQ {war.scenario.board.number(war.grid.hex(one.cell))}",
            Capture,
            {"unit": one.id},
            warning=capture_warning(war, one),
        )
        for one in announced
        if (post := war.headquarters_at(one.cell)) and post.owner not in war.captured
    )
    return Option("Fire on a unit…", Fire, choices=choices), *captures, _END


def pending(war: War) -> Decision:
    """It stays the same throughout movement, so that moves can be taken back."""
    if war.casualties:
        return _offer(war)
    seat, phase = war.country_seats[war.country], war.now.phase
    if phase == "setup":
        options: tuple[Option, ...] = Option("Place…", Place), Option("Confirm the set-up", Ready)
        return Decision(seat, phase, "Put your units where you want them, then confirm.", options)
    if phase == "return" and (vehicle := workshops.finished(war)):
        hexes = tuple(map(war.grid.hex, workshops.exits(war, vehicle)))
        options = tuple(Option(f"To {war.scenario.board.number(at)}", Return, {"to": at}) for at in hexes)
        prompt = f"{war.scenario.units[vehicle.id].title} is ready. Choose where it comes out."
        return Decision(seat, phase, prompt, options, hexes=hexes)
    if phase == "orders":
        return Decision(seat, phase, "Ask for your movement orders.", (_END, Option("Movement orders", RequestMoves)))
    if phase == "move":
        some = Option("Announce some…", Announce, choices={"units": tuple(one.id for one in war.acting())})
        options = Option("Move…", Move), Option("Announce all fire", AnnounceAll), some, _END
        return Decision(seat, phase, "Move your units, then announce those that will fire.", options)
    options = _firing(war)
    left = options[0].choices["unit"] or options[2:]
    return Decision(seat, phase, "Fire with your announced units." if left else "No unit has a shot left.", options)
