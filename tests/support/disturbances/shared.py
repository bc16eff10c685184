"""Changing what no seat can know of its enemy under any rules."""


def delay_arrivals(scenario, side):
    for formation in scenario.formations_of_side(side):
        if formation.arrival and formation.arrival.turn:
            scenario.formations[formation.id] = formation.but(arrival=formation.arrival.but(turn=2))
