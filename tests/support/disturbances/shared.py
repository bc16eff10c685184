"""Changing what no seat can know of its enemy under any rules."""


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
