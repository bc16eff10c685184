"""Questions that a scenario puts to a player. They come before whatever the rules are waiting for."""

from dataclasses import dataclass

from engine.model.scenario import Scenario
from engine.model.triggers import Offer
from engine.model.wording import hex_in_words
from engine.model.words import counted
from engine.play.orders import Decision, Option, Order

CHOICE = "choice"
"""The kind of the decision that puts a question."""

ACCEPT = 1
"""The option that takes up an offer. Declining it is 0."""


class Choose(Order):
    """Answer a question that the scenario asks."""

    kind = "choose"
    option: int = 0


@dataclass
class Question:
    """Either a trigger's offer, or which entry a reinforcement is to use. Its fields are stored under these names."""

    side: str
    offer: Offer | None = None
    formation: str = ""

    def decision(self, scenario: Scenario, seat: str) -> Decision:
        if self.offer:
            price = self.offer.price
            accept = f"Yes, for {counted(price, 'point')}" if price else "Yes"
            answers = Option("No", Choose, {"option": 0}), Option(accept, Choose, {"option": ACCEPT})
            return Decision(seat, CHOICE, " ".join(self.offer.question.split()) or "Do you accept?", answers)
        formation = scenario.formations[self.formation]
        entries = formation.arrival.entries if formation.arrival else ()
        options = [
            Option(f"At {hex_in_words(scenario, at)}", Choose, {"option": number}) for number, at in enumerate(entries)
        ]
        return Decision(seat, CHOICE, f"Where is {formation.title} to come in?", tuple(options), hexes=entries)
