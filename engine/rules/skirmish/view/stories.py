"""An edition of the newspaper, written from its facts. The same facts always give the same page."""

from collections.abc import Iterator

from engine.grid.hexes import Hex
from engine.model.fields import Data, read_or_default
from engine.model.scenario import Scenario
from engine.model.words import counted, ordinal
from engine.play.dice import Dice
from engine.play.newspaper import Newspaper, Section, Sky, Story
from engine.play.views import Line, Report
from engine.rules.skirmish.schema.settings import Settings
from engine.rules.skirmish.view import phrases

_NEAR = 4
_MOST_DUELS = 6
_SKIES: dict[str, Sky] = {"fine": "sun", "overcast": "cloud", "foul": "rain"}


def _units(count: int) -> str:
    return counted(count, "unit") if count else "none"


class _Desk:
    def __init__(self, facts: Data, scenario: Scenario) -> None:
        self._facts = facts
        self._scenario = scenario
        self._pick = Dice(facts["wording"], "press").pick
        self.settings = read_or_default(Settings, scenario.settings)
        self.duels = [deed for deed in facts["deeds"] if "results" in deed]
        self.captures = [deed for deed in facts["deeds"] if "results" not in deed]
        grid = scenario.board.grid
        hexes = [Hex(*deed["at"]) for deed in self.captures or self.duels]
        self.scene = min(
            hexes,
            key=lambda at: sum(grid.distance(at, other) for other in hexes),
            default=Hex(grid.columns // 2, grid.rows // 2),
        )

    def _country(self, id: str) -> str:
        return self._scenario.countries[id].title

    def place(self, at: Hex) -> str:
        board = self._scenario.board
        gap, name = min(
            ((board.grid.distance(at, label.at), label.name) for label in board.labels.values()), default=(0, "")
        )
        return f"{'near' if gap else 'at'} {name}" if name and gap <= _NEAR else f"in square {board.number(at)}"

    def _occasion(self, most: int, fewest: int) -> str:
        facts = self._facts
        if facts["forecast"] is None:
            return "victory" if facts["victor"] else "armistice"
        if not facts["day"] or self.captures:
            return "capture" if self.captures else "war"
        return "quiet" if not self.duels else "won" if most > fewest else "even" if most else "bloodless"

    def world(self) -> Section:
        facts = self._facts
        sides = self._scenario.sides
        losses = self._facts["losses"]
        first, second = sides
        winner = facts["victor"] or min(sides, key=losses.__getitem__)
        loser = second if winner == first else first
        captor, victim = map(self._country, self.captures[-1]["countries"]) if self.captures else ("", "")
        words = {
            **{"first": sides[first].title, "second": sides[second].title},
            **{"winner": sides[winner].title, "loser": sides[loser].title},
            **{"first_lost": _units(losses[first]), "second_lost": _units(losses[second])},
            **{"more": _units(losses[loser]), "fewer": _units(losses[winner]), "captor": captor, "victim": victim},
            **{"days": counted(facts["day"], "day"), "nth": ordinal(facts["day"]), "place": self.place(self.scene)},
            "units": sum(active for active, _, _ in facts["strengths"].values()),
        }  # fmt: skip
        occasion = self._occasion(losses[loser], losses[winner])
        headlines, texts = phrases.LEADS[occasion]
        sentences = [self._pick(texts)]
        sentences += (
            [self._pick(phrases.TOLL)] if self.duels and occasion in ("capture", "victory", "armistice") else []
        )
        country = self._pick([id for id, band in facts["moods"].items() if band != "steady"] or list(facts["moods"]))
        sentences += [self._pick(phrases.HINTS[facts["moods"][country]])] if facts["forecast"] else []
        text = " ".join(sentences).format(country=self._country(country), **words)
        return Section("World news", (Story(self._pick(headlines).format(**words), text),))

    def _duel(self, deed: Data) -> str:
        names = [self.settings.type(id).name.lower() for id in deed["types"]]
        attacker, defender = (
            f"{'an' if name[:1] in 'aeiou' else 'a'} {name} of {self._country(country)}"
            for name, country in zip(names, deed["countries"], strict=True)
        )
        opening = self._pick(phrases.OPENINGS).format(attacker="A" + attacker[1:], defender=defender)
        return f"{opening} {self._pick(phrases.OUTCOMES[tuple(deed['results'])])}"

    def _fighting(self) -> Iterator[Story]:
        for deed in self.captures:
            captor, victim = map(self._country, deed["countries"])
            yield Story("Headquarters taken", f"{captor} holds that of {victim}, {self.place(Hex(*deed['at']))}.")
        places: dict[str, list[str]] = {}
        for deed in self.duels[:_MOST_DUELS]:
            places.setdefault(self.place(Hex(*deed["at"])), []).append(self._duel(deed))
        for place, duels in places.items():
            yield Story(f"{'Battle' if duels[1:] else 'Duel'} {place}", " ".join(duels))
        if rest := self.duels[_MOST_DUELS:]:
            out = sum(result != "unharmed" for deed in rest for result in deed["results"])
            yield Story("Elsewhere", f"{counted(len(rest), 'more duel')} put {_units(out)} out of action.")
        if not self._facts["deeds"]:
            yield Story("No contact", "No duel was fought." if self._facts["day"] else "No shot has yet been fired.")

    def battles(self) -> Section:
        scenario = self._scenario
        strengths = self._facts["strengths"]
        active = dict.fromkeys(scenario.sides, 0)
        for country, (count, _, _) in strengths.items():
            active[scenario.countries[country].side or ""] += count
        weaker, stronger = sorted(active, key=active.__getitem__)
        balance = f"Each side has {_units(active[weaker])} in the field."
        if active[weaker] != active[stronger]:
            balance = f"{scenario.sides[stronger].title} has {_units(active[stronger])} in the field, and "
            balance += f"{scenario.sides[weaker].title} {_units(active[weaker])}."
        lines = (
            Line((self._country(id) + " †" * (id in self._facts["fallen"]), *map(str, counts)))
            for id, counts in strengths.items()
        )
        note = " A dagger marks a fallen headquarters." * bool(self._facts["fallen"])
        table = Report("", ("", "Active", "Repair", "Lost"), tuple(lines))
        return Section("Battle reports", (*self._fighting(), Story("The balance of forces", balance + note)), table)

    def politics(self) -> Section:
        stories = []
        used = set[str]()
        for country, band in self._facts["moods"].items():
            used.add(
                text := self._pick([one for one in phrases.POLITICS[band] if one not in used] or phrases.POLITICS[band])
            )
            stories.append(Story(self._country(country), text))
        return Section("Political news", tuple(stories))

    def weather(self) -> Section:
        if (forecast := self._facts["forecast"]) is None:
            return Section("Weather", (Story("Of no military interest", "The forecaster has been demobilised."),))
        headlines, texts = phrases.FORECASTS[forecast]
        story = Story(f"Day {self._facts['day'] + 1}: {self._pick(headlines).lower()}", self._pick(texts))
        return Section("Weather", (story,), sky=_SKIES[forecast])


def front_page(facts: Data, scenario: Scenario) -> Newspaper:
    desk = _Desk(facts, scenario)
    day = facts["day"]
    edition = "Final edition" if facts["forecast"] is None else f"Evening of day {day}" if day else "The eve of war"
    return Newspaper(
        desk.settings.press.name,
        (f"No. {day + 1}", edition, scenario.about.title),
        (desk.world(), desk.battles(), desk.politics(), desk.weather()),
        desk.scene,
        tuple(Hex(*deed["at"]) for deed in facts["deeds"]),
        f"The fighting {desk.place(desk.scene)}" if facts["deeds"] else "The frontier",
    )
