"""Lines, rings and discs of hexes."""

from functools import lru_cache

from engine.grid.hexes import DIRECTIONS, Grid, Hex, axial_length

Step = tuple[int, int]


def _nearest(q: float, r: float) -> Step:
    s = -q - r
    whole_q = round(q)
    whole_r = round(r)
    whole_s = round(s)
    off_q = abs(whole_q - q)
    off_r = abs(whole_r - r)
    off_s = abs(whole_s - s)
    if off_q > off_r and off_q > off_s:
        return -whole_r - whole_s, whole_r
    if off_r > off_s:
        return whole_q, -whole_q - whole_s
    return whole_q, whole_r


@lru_cache(maxsize=2048)
def ray(dq: int, dr: int) -> tuple[tuple[Step, Step], ...]:
    """The hexes strictly between the origin and an axial step, nearest first.

    Each comes as a pair: the hexes on either hand where the line runs along a hexside, otherwise one hex twice.
    """
    length = axial_length(dq, dr)
    points = ((dq * step / length, dr * step / length) for step in range(1, length))
    return tuple((_nearest(q + 1e-6, r + 2e-6), _nearest(q - 1e-6, r - 2e-6)) for q, r in points)


def line(grid: Grid, start: Hex, end: Hex) -> list[Hex]:
    """An unbroken line with both its ends. Along the map's edge it keeps to the map."""
    if start == end:
        return [start]
    hexes = [start]
    for one_hand, other_hand in ray(*grid.between(start, end)):
        at = grid.moved(start, *one_hand)
        hexes.append(at if at in grid else grid.moved(start, *other_hand))
    return [*hexes, end]


def circuit(grid: Grid, centre: Hex, radius: int) -> list[Hex]:
    """Every hex at exactly `radius`, clockwise, on the map or off it."""
    hexes = [] if radius else [centre]
    for side in DIRECTIONS:
        q, r = grid.steps[side]
        dq, dr = grid.steps[(side + 2) % 6]
        hexes += [grid.moved(centre, q * radius + dq * step, r * radius + dr * step) for step in range(radius)]
    return hexes


def ring(grid: Grid, centre: Hex, radius: int) -> list[Hex]:
    """The hexes of the map at exactly `radius`, clockwise."""
    return [at for at in circuit(grid, centre, radius) if at in grid]


def disc(grid: Grid, centre: Hex, radius: int) -> list[Hex]:
    """The hexes of the map within `radius`, nearest first."""
    return [at for distance in range(radius + 1) for at in ring(grid, centre, distance)]
