"""Putting a ruleset's events into words."""

from collections.abc import Callable, Mapping

from engine.model.fields import Data
from engine.model.scenario import Scenario
from engine.model.wording import in_words
from engine.play import triggers
from engine.play.events import Event

Sentence = str | Callable[[Data], str]
"""Words with gaps such as `{unit}`, or a function that chooses them by an event's facts.

A designer's text goes only into the gaps, never into the sentence itself, since it may have braces of its own.
"""


def _end(facts: Data) -> str:
    if not facts["winner"]:
        return "{cause} It is a draw."
    return "{cause} {grade} for {winner}." if "grade" in facts else "{cause} Victory for {winner}."


class Narrator:
    """It has a sentence for each kind of event, and itself words the triggers' events and the end of the game.

    A gap is filled by `turn` or by the fact of its name. A hex appears as its number, and an id as its record's title
    if `tables` gives the table for that fact. `more_words` fills any other gaps, or fills these in another way.
    """

    def __init__(
        self,
        sentences: Mapping[str, Sentence],
        tables: Mapping[str, str],
        more_words: Callable[[Event, Scenario], Data] | None = None,
    ) -> None:
        self._sentences: dict[str, Sentence] = {"end": _end, **sentences}
        self._tables = {"winner": "sides", **tables}
        self._more_words = more_words

    def narrate(self, event: Event, scenario: Scenario) -> str:
        """An event in a sentence. Its facts may be veiled."""
        if event.kind in triggers.NARRATED:
            return triggers.narrate(event, scenario)
        words = {"turn": event.turn} | in_words(scenario, event.facts, self._tables)
        if self._more_words:
            words |= self._more_words(event, scenario)
        sentence = self._sentences[event.kind]
        if callable(sentence):
            sentence = sentence(event.facts)
        return sentence.format(**words)
