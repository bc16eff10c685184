"""Lines, rings and discs of hexes."""

from functools import lru_cache

from engine.grid.hexes import DIRECTIONS, Grid, Hex, axial_length

Step = tuple[int, int]
"""An axial step."""

# A line is nudged to each side by these. They differ, so that the nudge never runs along a hexside itself.
_NUDGE_Q = 1e-6
_NUDGE_R = 2e-6


def _nearest(q: float, r: float) -> Step:
    """The hex that holds a point in axial coordinates."""
    # The three cube coordinates add up to zero, so the one that is rounded furthest is worked out from the others.
    s = -q - r
    whole_q = round(q)
    whole_r = round(r)
    whole_s = round(s)
    error_q = abs(whole_q - q)
    error_r = abs(whole_r - r)
    error_s = abs(whole_s - s)
    if error_q > error_r and error_q > error_s:
        return -whole_r - whole_s, whole_r
    if error_r > error_s:
        return whole_q, -whole_q - whole_s
    return whole_q, whole_r


@lru_cache(maxsize=2048)
def ray(dq: int, dr: int) -> tuple[tuple[Step, Step], ...]:
    """The hexes strictly between the origin and an axial step, nearest first.

    Each comes as a pair: the hexes on either hand where the line runs along a hexside, otherwise one hex twice.
    """
    length = axial_length(dq, dr)
    pairs = []
    for step in range(1, length):
        q = dq * step / length
        r = dr * step / length
        pairs.append((_nearest(q + _NUDGE_Q, r + _NUDGE_R), _nearest(q - _NUDGE_Q, r - _NUDGE_R)))
    return tuple(pairs)


def line(grid: Grid, start: Hex, end: Hex) -> list[Hex]:
    """An unbroken line with both its ends. Along the map's edge it keeps to the map."""
    if start == end:
        return [start]
    hexes = [start]
    for step, alternative in ray(*grid.between(start, end)):
        at = grid.moved(start, *step)
        if at not in grid:
            at = grid.moved(start, *alternative)
        hexes.append(at)
    return [*hexes, end]


def full_ring(grid: Grid, centre: Hex, radius: int) -> list[Hex]:
    """Every hex at exactly `radius`, clockwise, on the map or off it."""
    if radius == 0:
        return [centre]
    hexes = []
    for side in DIRECTIONS:
        # Each side starts at a corner, and runs two directions clockwise of the way out to that corner.
        q, r = grid.steps[side]
        dq, dr = grid.steps[(side + 2) % 6]
        hexes += [grid.moved(centre, q * radius + dq * step, r * radius + dr * step) for step in range(radius)]
    return hexes


def ring(grid: Grid, centre: Hex, radius: int) -> list[Hex]:
    """The hexes of the map at exactly `radius`, clockwise."""
    return [at for at in full_ring(grid, centre, radius) if at in grid]


def disc(grid: Grid, centre: Hex, radius: int) -> list[Hex]:
    """The hexes of the map within `radius`, nearest first."""
    return [at for distance in range(radius + 1) for at in ring(grid, centre, distance)]
