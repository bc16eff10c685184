"""What pointing at a hex would order, and what to expect of it."""

from collections.abc import Collection

from engine.grid.hexes import Hex
from engine.model.words import counted
from engine.play.views import Preview
from engine.rules.skirmish.mechanics import duels, handlers, repairs
from engine.rules.skirmish.mechanics.decisions import capture_warning
from engine.rules.skirmish.mechanics.knowledge import SkirmishKnowledge
from engine.rules.skirmish.schema.orders import AnnounceAll, Capture, Fire, Move, Place, Repair, Return
from engine.rules.skirmish.state.game_state import Casualty, SkirmishState
from engine.rules.skirmish.state.vehicles import Vehicle
from engine.rules.skirmish.view import unit_text

_NO_MORE_MOVES = "Movement will end, and every unit that has something to fire on will be announced."


def _span(percentages: Collection[int]) -> str:
    least = min(percentages)
    most = max(percentages)
    return f"{least}%" if least == most else f"{least}–{most}%"


def _chances_text(state: SkirmishState, knowledge: SkirmishKnowledge, firer: Vehicle, target: Vehicle) -> str:
    """Each unit's chance to hit in a duel. Against a concealed enemy, each is a span over the types that it may be."""
    rules = state.settings.duels
    spaces = duels.distance(state, firer, target)
    our_morale = knowledge.morale(firer.country)
    their_morale = knowledge.morale(target.country)
    ground_allows_reply = not state.ground.fire_refusal(target.cell, firer.cell)
    our_modifiers = duels.modifiers(state, firer)
    their_modifiers = duels.modifiers(state, target, knowledge.knows_type)
    ours = []
    theirs = []
    for type_id in knowledge.possible_types(target):
        enemy_type = state.types[type_id]
        advantage = state.type_of(firer).firepower - enemy_type.firepower
        ours.append(duels.chances(rules, spaces, advantage, True, state.weather, our_morale, our_modifiers).hit)
        if ground_allows_reply and spaces <= enemy_type.range:
            shot = duels.chances(rules, spaces, -advantage, False, state.weather, their_morale, their_modifiers)
            theirs.append(shot.hit)
        else:
            theirs.append(0)
    reply = f"it hits back {_span(theirs)} if its morale is steady" if any(theirs) else "it cannot fire back"
    reasons = ", ".join(f"{name} {figure:+}%" for name, figure in our_modifiers.items())
    our_chance = f"{_span(ours)} ({reasons})" if reasons else _span(ours)
    return f"we hit {our_chance}, and {reply}"


def _duel(state: SkirmishState, knowledge: SkirmishKnowledge, vehicle: Vehicle, target: Vehicle) -> Preview:
    spaces = duels.distance(state, vehicle, target)
    chances = _chances_text(state, knowledge, vehicle, target)
    own_name = unit_text.name(state, knowledge, vehicle)
    enemy_name = unit_text.name(state, knowledge, target)
    if knowledge.knows_type(target):
        # The name of a concealed unit has its country already.
        enemy_name += f" of {state.scenario.countries[target.country].title}"
    warning = f"{own_name} will fire on {enemy_name}, at range {spaces}.\n{chances.capitalize()}."
    order = Fire(unit=vehicle.id, target=target.id)
    return Preview(order, f"Fire at range {spaces}: {chances}", hostile=True, warning=warning)


def _shot(state: SkirmishState, knowledge: SkirmishKnowledge, vehicle: Vehicle, cell: int) -> Preview | None:
    """The duel or the capture, if any, that pointing a unit at a cell would mean once it is announced."""
    target = knowledge.occupant(cell)
    if target is vehicle and knowledge.can_capture(vehicle):
        warning = capture_warning(state, vehicle)
        return Preview(Capture(unit=vehicle.id), "Fire on the headquarters", hostile=True, warning=warning)
    if target and target in duels.targets(state, vehicle):
        return _duel(state, knowledge, vehicle, target)
    return None


def _during_movement(state: SkirmishState, knowledge: SkirmishKnowledge, vehicle: Vehicle, at: Hex) -> list[Preview]:
    cell = state.grid.cell(at)
    offered = []
    if shot := _shot(state, knowledge, vehicle, cell):
        text = f"End movement and announce fire\n{shot.text}"
        offered.append(Preview(AnnounceAll(), text, hostile=True, warning=_NO_MORE_MOVES))
    if way := knowledge.way_to(vehicle, cell):
        text = f"Move here: {way.moves} of {counted(state.moves_left(vehicle), 'move')}"
        path = tuple(map(state.grid.hex, (vehicle.cell, *way.cells)))
        warning = ""
        if cell in knowledge.enemy_mines:
            warning = f"That space is mined. The chance of a hit is {state.settings.mines.hit}%."
        offered.append(Preview(Move(unit=vehicle.id, to=at), text, path, warning=warning))
    return offered


def _repairs(state: SkirmishState, casualty: Casualty, cell: int) -> list[Preview]:
    if casualty.result != "damaged":
        return []
    depots = [depot for depot in repairs.offers(state, casualty) if depot.cell == cell]
    return [Preview(Repair(depot=depot.id), "Repair it here") for depot in depots]


def at_hex(state: SkirmishState, knowledge: SkirmishKnowledge, vehicle: Vehicle | None, at: Hex) -> list[Preview]:
    """The legal orders that the deciding seat could mean by pointing at a hex, with a unit selected or none."""
    cell = state.grid.cell(at)
    if state.casualties:
        return _repairs(state, state.casualties[0], cell)
    phase = state.now.phase
    offered = []
    if phase == "return":
        offered = [Preview(Return(to=at), "Bring it out here")]
    elif vehicle and phase == "setup":
        offered = [Preview(Place(unit=vehicle.id, to=at), "Set it up here")]
    elif vehicle and phase == "move":
        offered = _during_movement(state, knowledge, vehicle, at)
    elif vehicle and phase == "fire":
        shot = _shot(state, knowledge, vehicle, cell)
        offered = [shot] if shot else []
    return [preview for preview in offered if handlers.refusal(state, preview.order) is None]
