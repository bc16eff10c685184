"""Tactical events in words."""

from engine.grid.hexes import Hex
from engine.model.scenario import Scenario
from engine.model.words import counted
from engine.play import triggers
from engine.play.events import Event

_COMINGS = {"arrive": "arrives", "exit": "leaves by the exit", "flee": "flees the map"}
_FATES = {"fire": "is destroyed", "morale": "breaks and surrenders", "cut off": "is cut off and surrenders"}


def narrate(event: Event, scenario: Scenario) -> str:
    facts = event.facts

    def name(key: str, table: str = "units") -> str:
        record = scenario.table(table).get(facts.get(key, ""))
        return str(record.title) if record else "An unseen enemy"

    def place(at: list[int]) -> str:
        return scenario.board.number(Hex(*at))

    unit = name("unit")
    kills = counted(facts["kills"], "kill") if facts.get("kills") else "no effect"
    match event.kind:
        case "turn":
            return f"Turn {event.turn}. {name('first', 'sides')} goes first."
        case "move" | "retreat":
            return f"{unit} {'moves' if event.kind == 'move' else 'falls back'} to {place(facts['path'][-1])}."
        case "fire":
            odds = f" at range {facts['range']} ({facts['chance']:.0%})" if "chance" in facts else ""
            return f"{unit} {'opens fire on' if facts.get('auto') else 'fires at'} {name('target')}{odds}: {kills}."
        case "bombard" if "at" not in facts:
            return f"{unit} fires a barrage."
        case "bombard":
            astray = (
                f", but the shells land in {place(facts['at'])}"
                if facts.get("aimed", facts["at"]) != facts["at"]
                else ""
            )
            result = kills if "kills" in facts else "effect unseen"
            return f"{unit} shells {place(facts['aimed' if 'aimed' in facts else 'at'])}{astray}: {result}."
        case "melee":
            tally = f"{counted(facts['kills'], 'kill')} for {counted(facts['losses'], 'loss', 'losses')}"
            return f"{unit} assaults {place(facts['at'])}, round {facts['round']}: {tally}."
        case "assault":
            return (
                f"{unit} carries {place(facts['at'])}."
                if facts["won"]
                else f"The assault on {place(facts['at'])} fails."
            )
        case "destroyed":
            return f"{unit} {_FATES[facts['cause']]}."
        case "objective":
            return f"{name('side', 'sides')} takes {name('objective', 'objectives')}."
        case "arrive" | "exit" | "flee":
            return f"{unit} {_COMINGS[event.kind]} at {place(facts['at'])}."
        case "withdraw":
            return f"{unit} is withdrawn."
        case "weather":
            return "The weather changes: {lighting}, precipitation {precipitation}, {ground} ground.".format(**facts)
        case "strike":
            return f"An air strike for {name('side', 'sides')} hits {place(facts['at'])}: {kills}."
        case kind if kind in triggers.NARRATED:
            return triggers.narrate(event, scenario)
        case "merge":
            return f"The last of {unit} joins {name('into')}."
        case "mount":
            return f"{unit} {'mounts up' if facts['mounted'] else 'dismounts'}."
        case _:
            result = f"{facts['grade']} for {name('winner', 'sides')}" if facts["winner"] else "It is a draw"
            return f"{facts['cause']} {result}."
