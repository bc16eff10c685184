"""An edition of the newspaper, written from its facts. The same facts always give the same page."""

from collections.abc import Iterator

from engine.grid.hexes import Hex
from engine.model.calendar import date_in_words
from engine.model.fields import Data, read_or_default
from engine.model.scenario import Scenario
from engine.model.words import counted, ordinal
from engine.play.dice import Dice
from engine.play.newspaper import Newspaper, Section, Sky, Story
from engine.play.views import Line, Report
from engine.rules.skirmish.schema.events import Deed
from engine.rules.skirmish.schema.record_fields import SCHEMA
from engine.rules.skirmish.schema.settings import Settings
from engine.rules.skirmish.view import phrases

_NEAR = 4
"""The hexes within which a place is named after a label on the map."""
_MOST_DUELS = 6
"""How many duels are told one by one."""
_SKIES: dict[str, Sky] = {"fine": "sun", "overcast": "cloud", "foul": "rain"}


def _units(count: int) -> str:
    return counted(count, "unit") if count else "none"


class _Edition:
    """Writes one edition. Each phrase that it picks takes a roll, so the order of the picks settles the page."""

    def __init__(self, facts: Data, scenario: Scenario) -> None:
        self._facts = facts
        self._scenario = scenario
        self._pick = Dice(facts["wording"], "press").pick
        self._settings = read_or_default(Settings, scenario.settings)
        self._duels: list[Deed] = [deed for deed in facts["deeds"] if "results" in deed]
        self._captures: list[Deed] = [deed for deed in facts["deeds"] if "results" not in deed]
        self._is_final = facts["forecast"] is None
        self._scene = self._main_scene()

    def _main_scene(self) -> Hex:
        """The most central of the day's captures, or else of its duels, or else the middle of the map."""
        grid = self._scenario.board.grid
        hexes = [Hex(*deed["at"]) for deed in self._captures or self._duels]
        if not hexes:
            return Hex(grid.columns // 2, grid.rows // 2)
        return min(hexes, key=lambda at: sum(grid.distance(at, other) for other in hexes))

    def _country(self, id: str) -> str:
        return self._scenario.countries[id].title

    def _place(self, at: Hex) -> str:
        """Where a hex is, such as "near Orfeld"."""
        board = self._scenario.board
        labels = [(board.grid.distance(at, label.at), label.name) for label in board.labels.values()]
        distance, name = min(labels, default=(0, ""))
        if not name or distance > _NEAR:
            return f"in square {board.number(at)}"
        return f"near {name}" if distance else f"at {name}"

    def _winner_and_loser(self) -> tuple[str, str]:
        """The sides that won and lost the war or, until it is won, the day."""
        first, second = self._scenario.sides
        losses = self._facts["losses"]
        winner = self._facts["victor"] or min(first, second, key=lambda side: losses[side])
        return (first, second) if winner == first else (second, first)

    def _occasion(self) -> str:
        """What the lead story is about, as a key of `phrases.LEADS`."""
        if self._is_final:
            return "victory" if self._facts["victor"] else "armistice"
        if self._captures:
            return "capture"
        if not self._facts["day"]:
            return "war"
        if not self._duels:
            return "quiet"
        losses = self._facts["losses"]
        winner, loser = self._winner_and_loser()
        if losses[loser] > losses[winner]:
            return "won"
        return "even" if losses[loser] else "bloodless"

    def _lead_words(self) -> Data:
        """The words for the gaps in the lead story."""
        facts = self._facts
        sides = self._scenario.sides
        losses = facts["losses"]
        first, second = sides
        winner, loser = self._winner_and_loser()
        words = {
            "first": sides[first].title,
            "second": sides[second].title,
            "winner": sides[winner].title,
            "loser": sides[loser].title,
            "first_lost": _units(losses[first]),
            "second_lost": _units(losses[second]),
            "more": _units(losses[loser]),
            "fewer": _units(losses[winner]),
            "days": counted(facts["day"], "day"),
            "nth": ordinal(facts["day"]),
            "place": self._place(self._scene),
            "units": sum(active for active, _, _ in facts["strengths"].values()),
        }
        if self._captures:
            captor, victim = self._captures[-1]["countries"]
            words["captor"] = self._country(captor)
            words["victim"] = self._country(victim)
        return words

    def _world_news(self) -> Section:
        moods = self._facts["moods"]
        occasion = self._occasion()
        headlines, texts = phrases.LEADS[occasion]
        sentences = [self._pick(texts)]
        # The other leads give the day's losses themselves.
        if self._duels and occasion in ("capture", "victory", "armistice"):
            sentences.append(self._pick(phrases.TOLL))
        remarkable = [country for country, band in moods.items() if band != "steady"]
        country = self._pick(remarkable or list(moods))
        if not self._is_final:
            sentences.append(self._pick(phrases.HINTS[moods[country]]))
        words = self._lead_words()
        text = " ".join(sentences).format(country=self._country(country), **words)
        headline = self._pick(headlines).format(**words)
        return Section("World news", (Story(headline, text),))

    def _unit(self, type_id: str, country: str) -> str:
        """A unit in a duel, such as "a light tank of Aldria"."""
        name = self._settings.type(type_id).name.lower()
        article = "an" if name[:1] in "aeiou" else "a"
        return f"{article} {name} of {self._country(country)}"

    def _duel(self, deed: Deed) -> str:
        attacker, defender = map(self._unit, deed["types"], deed["countries"])
        # The attacker begins the sentence, and `capitalize` would spoil his country's name.
        opening = self._pick(phrases.OPENINGS).format(attacker="A" + attacker[1:], defender=defender)
        attacker_result, defender_result = deed["results"]
        return f"{opening} {self._pick(phrases.OUTCOMES[attacker_result, defender_result])}"

    def _fighting(self) -> Iterator[Story]:
        for deed in self._captures:
            captor, victim = map(self._country, deed["countries"])
            yield Story("Headquarters taken", f"{captor} holds that of {victim}, {self._place(Hex(*deed['at']))}.")
        by_place: dict[str, list[str]] = {}
        for deed in self._duels[:_MOST_DUELS]:
            by_place.setdefault(self._place(Hex(*deed["at"])), []).append(self._duel(deed))
        for place, duels in by_place.items():
            yield Story(f"Battle {place}" if len(duels) > 1 else f"Duel {place}", " ".join(duels))
        if untold := self._duels[_MOST_DUELS:]:
            hits = [result for deed in untold for result in deed["results"] if result != "unharmed"]
            yield Story("Elsewhere", f"{counted(len(untold), 'more duel')} put {_units(len(hits))} out of action.")
        if not self._facts["deeds"]:
            yield Story("No contact", "No duel was fought." if self._facts["day"] else "No shot has yet been fired.")

    def _balance_of_forces(self) -> Story:
        scenario = self._scenario
        in_field = dict.fromkeys(scenario.sides, 0)
        for country, (active, _, _) in self._facts["strengths"].items():
            in_field[scenario.countries[country].side or ""] += active
        weaker, stronger = sorted(in_field, key=lambda side: in_field[side])
        if in_field[weaker] == in_field[stronger]:
            text = f"Each side has {_units(in_field[weaker])} in the field."
        else:
            text = (
                f"{scenario.sides[stronger].title} has {_units(in_field[stronger])} in the field, and "
                f"{scenario.sides[weaker].title} {_units(in_field[weaker])}."
            )
        if self._facts["fallen"]:
            text += " A dagger marks a fallen headquarters."
        return Story("The balance of forces", text)

    def _battle_reports(self) -> Section:
        lines = []
        for country, counts in self._facts["strengths"].items():
            name = self._country(country)
            if country in self._facts["fallen"]:
                name += " †"
            lines.append(Line((name, *map(str, counts))))
        table = Report("", ("", "Active", "Repair", "Lost"), tuple(lines))
        return Section("Battle reports", (*self._fighting(), self._balance_of_forces()), table)

    def _political_news(self) -> Section:
        stories: list[Story] = []
        for country, band in self._facts["moods"].items():
            printed = {story.text for story in stories}
            unused = [text for text in phrases.POLITICS[band] if text not in printed]
            stories.append(Story(self._country(country), self._pick(unused or phrases.POLITICS[band])))
        return Section("Political news", tuple(stories))

    def _weather(self) -> Section:
        if self._is_final:
            return Section("Weather", (Story("Of no military interest", "The forecaster has been demobilised."),))
        forecast = self._facts["forecast"]
        headlines, texts = phrases.FORECASTS[forecast]
        headline = f"Day {self._facts['day'] + 1}: {self._pick(headlines).lower()}"
        return Section("Weather", (Story(headline, self._pick(texts)),), sky=_SKIES[forecast])

    def _dateline(self) -> str:
        if self._is_final:
            return "Final edition"
        day = self._facts["day"]
        if not day:
            return "The eve of war"
        return date_in_words(self._scenario, SCHEMA, day) or f"Evening of day {day}"

    def page(self) -> Newspaper:
        deeds = self._facts["deeds"]
        return Newspaper(
            self._settings.press.name,
            (f"No. {self._facts['day'] + 1}", self._dateline(), self._scenario.about.title),
            (self._world_news(), self._battle_reports(), self._political_news(), self._weather()),
            self._scene,
            tuple(Hex(*deed["at"]) for deed in deeds),
            f"The fighting {self._place(self._scene)}" if deeds else "The frontier",
        )


def front_page(facts: Data, scenario: Scenario) -> Newspaper:
    """The page for the facts of a `news` event."""
    return _Edition(facts, scenario).page()
