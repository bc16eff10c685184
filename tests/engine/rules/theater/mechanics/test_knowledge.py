"""What a seat's knowledge gives a computer player."""

import pytest

from engine.model.records import Seat
from engine.rules.theater.mechanics.spotting import Sighting
from tests.support.front import BLUE, GRID, RED, Front, at


def test_a_seat_has_its_own_units_whole_and_only_the_looks_of_an_enemy():
    front = Front()
    own = front.add(RED, 12)
    enemy = front.add(BLUE, 13, symbol="armour", size="brigade")
    front.add(BLUE, 20)
    knowledge = front.start().view(RED).knowledge
    assert [division.id for division in knowledge.known_units] == [own]
    assert knowledge.sightings == [Sighting(enemy, GRID.cell(at(13)), BLUE, "armour", "brigade")]
    assert knowledge.friend(enemy) is None


def test_a_neutral_seat_is_given_neither_sides_secrets():
    front = Front()
    front.country("amber")
    front.scenario.seats["amber"] = Seat(id="amber", countries=("amber",))
    knowledge = front.start().view("amber").knowledge
    assert (knowledge.known_units, knowledge.sightings, knowledge.commanded_units) == ([], [], [])
    for secret in "army", "forces", "reserve", "air_force", "teams", "salvos", "limited_sightings":
        with pytest.raises(ValueError, match="neutral seat"):
            getattr(knowledge, secret)
