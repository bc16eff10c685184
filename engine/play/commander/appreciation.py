"""All that the commander works out from a picture before he plans."""

from collections.abc import Iterable

from engine.play.commander.groups import Group
from engine.play.commander.opposition import Opposition
from engine.play.commander.picture import Picture
from engine.play.commander.stakes import Stakes


class Appreciation:
    """A picture, with what is at stake in it and what the enemy could do."""

    def __init__(self, picture: Picture) -> None:
        self.picture = picture
        self.doctrine = picture.doctrine
        self.ground = picture.ground
        self.stakes = Stakes(picture)
        self.opposition = Opposition(picture, self.stakes)

    def middle(self, groups: Iterable[Group]) -> int:
        """The middle of the area at the centre of some groups' strength."""
        listed = list(groups)
        if not listed:
            return self.picture.home
        point = self.ground.middle([group.cell for group in listed], [group.strength + 1e-6 for group in listed])
        return self.picture.areas.middle_of(self.ground.cell_near(point))

    def bonus_at(self, cell: int) -> float:
        """What being first in a place multiplies a force's defence by."""
        return self.ground.cover_at(cell) * self.doctrine.defenders_edge

    def latest_arrival(self, cell: int) -> float:
        """The most turns that a group may need to get to a key point, and still matter there."""
        return self.stakes.turns_left(cell) + 0.5

    def can_reach(self, group: Group, cell: int) -> bool:
        """Whether a group could be at a key point in time to matter."""
        return group.turns_to(self.picture, cell) <= self.latest_arrival(cell)
