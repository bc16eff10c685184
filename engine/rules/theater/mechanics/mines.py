"""Hidden minefields. The first units to meet one suffer for it, and after that it only slows their side."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.theater.mechanics import losses
from engine.rules.theater.schema.events import MinesFacts
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.turn_state import Minefield
from engine.rules.theater.state.units import Division, enemy_of


def known_to(state: TheaterState, side: int) -> list[int]:
    """The cells of the enemy's minefields that a side has found."""
    return [minefield.cell for minefield in state.now.mines_found if minefield.side != side]


def delay(state: TheaterState, side: int, cell: int) -> int:
    """The MPs that a side pays, on top of the usual, for any minefield that it has found in a cell."""
    found = state.now.mines_found
    return state.settings.works.obstacle if found and (enemy_of(side), cell) in found else 0


def lie_in_wait(state: TheaterState, side: int, cell: int) -> bool:
    """Whether a cell has enemy mines that a side has yet to find."""
    enemy = enemy_of(side)
    return cell in state.minefields[enemy] and (enemy, cell) not in state.now.mines_found


def meet(state: TheaterState, party: list[Division], cell: int) -> Iterator[Event]:
    """Have some units that enter or attack a cell run into any mines that lie in wait there. They go no further."""
    side = party[0].side
    if not lie_in_wait(state, side, cell):
        return
    rules = state.settings.works
    state.now.mines_found.append(Minefield(enemy_of(side), cell))
    state.chronicle.engage((), party)
    for division in party:
        division.mps = 0
        division.plot = (cell,) if cell != division.cell and division.plot else ()
        division.tire(rules.mine_fatigue)
        items = losses.lose_share(state, division, rules.mine_loss)
        facts = MinesFacts(unit=division.id, at=state.coordinates(cell), items=items)
        yield state.private("mines", facts, to=state.audience(side), others_see={"at": facts["at"]})
    yield from losses.remove_destroyed(state, party)
