"""What the computer can learn from its seat's knowledge, and what it cannot."""

import pytest

from engine.rules.operational.mechanics.knowledge import EnemyDetails, KnownEnemy
from engine.rules.operational.schema.orders import Act, Move
from tests.support.makers import true_state
from tests.support.sector import DE, GRID, UK, US, Sector, at, unit


def front_line():
    """A game with an allied unit, and hidden enemies at 1, 3 and 4 hexes from it; and the ids of all four."""
    sector = Sector()
    sector.side("axis", hidden=True)
    ids = [sector.add(US, 12), *(sector.add(DE, row, steps=2) for row in (13, 15, 16))]
    return sector.start(), ids


@pytest.mark.rule("OPR-12")
def test_an_enemy_comes_as_a_record_of_what_shows():
    game, (own, adjacent, glimpsed, _) = front_line()
    knowledge = game.view("allies").knowledge
    details = EnemyDetails(unit(game, adjacent).kind, steps=2, attack=4, defence=6, entrenched=False)
    assert knowledge.enemies() == [
        KnownEnemy(adjacent, DE, GRID.cell(at(13)), details),
        KnownEnemy(glimpsed, DE, GRID.cell(at(15)), details=None),
    ]
    assert [regiment.id for regiment in knowledge.friends()] == [own]
    assert knowledge.friend(adjacent) is None
    assert not knowledge.friends_at(GRID.cell(at(16)))


def test_no_public_attribute_gives_the_state_or_the_scenario():
    game, _ = front_line()
    state = true_state(game)
    view = game.view("allies")
    secrets = state, state.scenario, state.now, state.regiments, state.forces, state.stacks, state.standing
    public = [value for holder in (view, view.knowledge) for name, value in vars(holder).items() if name[0] != "_"]
    assert not [value for value in public if any(value is secret for secret in secrets)]


def test_the_other_sides_secrets_are_refused():
    game, (own, *_) = front_line()
    waiting = game.view("axis").knowledge
    questions = [
        lambda: waiting.stock(US, "infantry"),
        lambda: waiting.supplied_cells(US),
        lambda: waiting.reach(unit(game, own)),
        lambda: waiting.division_mates(unit(game, own)),
        waiting.targets,
    ]
    for ask in questions:
        with pytest.raises(ValueError, match="may not know"):
            ask()
    assert waiting.commanded_countries() == []
    assert game.view("allies").knowledge.commanded_countries() == [US, UK]


def test_a_seats_note_lasts_through_an_action_but_not_a_move_and_is_its_own():
    game, (own, *_) = front_line()

    def note(seat, fresh):
        return game.view(seat).knowledge.remembered("plan", lambda: fresh)

    assert [note("allies", "first"), note("axis", "theirs")] == ["first", "theirs"]
    game.apply(Act(unit=own, deed="entrench"))
    assert note("allies", "second") == "first"
    game.apply(Move(unit=own, to=at(11)))
    assert note("allies", "third") == "third"
