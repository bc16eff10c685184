"""Jobs that a ruleset offers to do for the designer."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.edit.edits import Edit
from engine.model.fields import Data, Declared
from engine.model.scenario import Scenario


@dataclass(frozen=True)
class Assistant:
    """A form and the edit that it makes. It is in the Scenario menu, and remedies any Problem whose code is its id."""

    title: str
    help: str
    edit: Callable[[Scenario, Data, int], Edit]
    """Given the answers to its form, and a seed. It may raise `BadInput`."""
    form: type[Declared] = Declared
    answers: Callable[[Scenario], Data] = lambda scenario: {}
    """What the form shows at first."""
    before_play: bool = False
    """Whether players are offered it too, for their copy of the scenario, as they start a game."""
