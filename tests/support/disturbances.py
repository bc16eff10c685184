"""For each ruleset, a function that changes at random whatever one seat cannot know.

Each is given the game, a snapshot and a copy of the scenario to change, the seat, and dice.
"""

import numpy as np

from engine.rules.operational.mechanics import exposure


def redesign(scenario, seat, dice):
    """What is secret under any rules: the enemy's orders and briefing, and the designer's notes."""
    own, grid = scenario.side_of(scenario.seats[seat]), scenario.board.grid
    for id, side in scenario.sides.items():
        if id != own:
            scenario.sides[id] = side.but(briefing="Another plan")
            for formation in scenario.formations_of_side(id):
                goal = dice.choice([unit.at for unit in scenario.units.values() if unit.at] or [grid.hex(0)])
                orders = {"stance": dice.choice(["attack", "defend"]), "waypoints": [goal], "hold_until": 2}
                scenario.formations[formation.id] = formation.but(orders=orders)
    scenario.units = {id: unit.but(notes="A note") for id, unit in scenario.units.items()}


def delay_arrivals(scenario, side):
    for formation in scenario.formations_of_side(side):
        if formation.arrival and formation.arrival.turn:
            scenario.formations[formation.id] = formation.but(arrival=formation.arrival.but(turn=2))


def theater(game, state, scenario, seat, dice):
    """Who owns each hex is no secret, so an unseen unit stays on its own side's ground."""
    war, shown = game.view(seat).state, {one.id for one in game.view(seat).counters()}
    enemy = 1 - war.sides.index(seat)
    taken = {*war.stacks, *(cell for one in war.forces(1 - enemy) for cell in war.terrain.beside(one.cell))}
    taken |= {cell for cell, _ in war.now.ghosts[1 - enemy]}
    unseen = [cell for cell in np.flatnonzero(war.owners == enemy).tolist() if cell not in taken]
    for one in war.forces(enemy):
        own = state["divisions"][one.id]
        own.update(mps=dice.randrange(13), settled=dice.random() < 0.5, plot=[war.terrain.beside(one.cell)[0]])
        own["parts"] = [[[-(-n // 2) for n in counts], dice.randrange(101), "rest"] for counts, *_ in own["parts"]]
        if one.id not in shown and unseen:
            own["cell"] = unseen.pop(dice.randrange(len(unseen)))
    for unit in scenario.units_of_side(war.sides[enemy]):
        scale = dice.randint(2, 5)
        sub_units = [
            part | {"equipment": [held | {"count": scale * held["count"]} for held in part["equipment"]]}
            for part in unit.data["sub_units"]
        ]
        scenario.units[unit.id] = unit.with_data(sub_units=sub_units)
        if state["divisions"][unit.id]["state"] == "waiting":
            state["divisions"][unit.id]["due"] += 1
    for id, convoy in scenario.lists.get("convoys", {}).items():
        if convoy.data["side"] == war.sides[enemy]:
            scenario.lists["convoys"][id] = convoy.with_data(turn=dice.randint(1, 4))
    delay_arrivals(scenario, war.sides[enemy])
    for wing in war.air_force(enemy):
        state["wings"][wing.id] = [wing.count + 1, dice.randrange(101), [1] + [0] * 7]
    now = state["now"]
    now["weather"][1:] = [["storms", "cold"]] * len(now["forecasts"])
    now["teams"][enemy] += 1
    now["lost"][enemy] += dice.randrange(999)
    now["special"][enemy], now["spotted"][enemy], now["ghosts"][enemy] = {"teams": [1]}, [], []


def operational(game, state, scenario, seat, dice):
    """A hidden unit goes anywhere on its own side's ground that it would still be hidden, however near the front."""
    battle, shown = game.view(seat).state, {one.id: one for one in game.view(seat).counters()}
    side = battle.sides.index(seat)
    taken = {one["cell"] for one in state["regiments"].values()}
    behind = np.flatnonzero(battle.terrain.land & (battle.owners == 1 - side)).tolist()
    for id, one in state["regiments"].items():
        regiment = battle.regiments[id]
        if not one["proven"]:
            one.update(factor=dice.choice([80, 120]), shock_change=dice.choice([-1, 1]))
        if regiment.side == side or not battle.armies[regiment.side].hidden:
            continue
        if one["state"] == "waiting":
            one.update(due=one["due"] + 1, state=dice.choice(["waiting", "withdrawn"]))
        if one["state"] != "active":
            continue
        one.update(reserve=dice.randrange(20), timed=dice.randrange(3), crates=dice.randrange(3))
        if id not in shown or shown[id].alias:
            one.update(steps=dice.randint(1, regiment.full_steps), countdowns=[], entrenched=dice.random() < 0.5)
            one.update(bullets=dice.randrange(2), supplied=dice.random() < 0.5)
        if id not in shown:
            levels = exposure.levels(battle, side, behind, [regiment.kind.role == "combat"] * len(behind))
            if free := [cell for cell, level in zip(behind, levels, strict=True) if not level and cell not in taken]:
                one.update(cell=dice.choice(free))
                taken.add(one["cell"])
    for country in battle.countries[1 - side]:
        state["supply"][country] = [[], []]
        state["now"]["stocks"][country]["infantry"] += 1


def skirmish(game, state, scenario, seat, dice):
    units = state["vehicles"]
    for id, country in scenario.countries.items():
        if country.side not in (None, scenario.side_of(scenario.seats[seat])):
            state["morale"][id] = dice.randint(1, 9)
            own = [units[unit] for unit in units if scenario.country_of(scenario.units[unit]) == id]
            for kind in "car", "tank":
                concealed = [one for one in own if not one[3] and one[0].endswith(kind)]
                for one, type in zip(
                    concealed, dice.sample([one[0] for one in concealed], len(concealed)), strict=True
                ):
                    one[0] = type
    for one in units.values():
        one[4] += one[2] in ("repair", "rebuild") and one[4] > state["day"]


def parley(game, state, scenario, seat, dice):
    state["plots"] = {other: plot if other == seat else ["north0", [9, 9]] for other, plot in state["plots"].items()}


def tactical(game, state, scenario, seat, dice):
    """An unseen unit goes to another hex that is out of sight or, if it is hidden, to any cover not next to the foe."""
    view, side = game.view(seat), list(scenario.sides).index(seat)
    seen, enemy = view.in_sight(), list(scenario.sides)[1 - side]
    occupied = {troop["cell"] for troop in state["troops"]}
    free = sorted(set(np.flatnonzero(~seen).tolist()) - occupied)
    beside = {cell for troop in view.friends for cell in view.field.terrain.beside(troop.cell)}
    cover = [cell for cell in range(len(seen)) if view.field.footing(cell).conceals and cell not in beside | occupied]
    for troop in state["troops"]:
        if troop["side"] != side:
            troop.update(points=dice.randrange(9), hold_fire=dice.random() < 0.5, volleys=dice.randrange(3))
            troop.update(ammunition=[dice.randrange(11)] * 4)
            if (troop["hidden"] or not seen[troop["cell"]]) and (places := cover if troop["hidden"] else free):
                cell = dice.choice(places)
                cover, free = ([other for other in cells if other != cell] for cells in (cover, free))
                troop.update(cell=cell, facing=dice.randrange(6), pieces=1)
                state["stacks"] = [stack for stack in state["stacks"] if troop["id"] not in stack]
    lost_unseen = dice.randrange(1, 50)
    state["lost"][1 - side] += lost_unseen
    state.setdefault("withheld", {"lost_unseen": [0, 0]})["lost_unseen"][1 - side] += lost_unseen
    state["intelligence"][1 - side].update(seen=[], spotted=[], airspace=[], remembered=[])
    state["changes"][1 - side] += 1
    for formation in scenario.formations_of_side(enemy):
        state["morale"][formation.id] = dice.randint(1, 10)
        if formation.id in state["due"]:
            state["due"][formation.id] = dice.randint(2, 4)
    delay_arrivals(scenario, enemy)
    known = {cell for cell, _ in state["works"]}
    state["works"] += [[cell, ["fort"]] for cell in free[:3] if cell not in known]
