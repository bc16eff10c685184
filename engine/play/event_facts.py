"""Checking events against the facts that their ruleset declares for each kind."""

import json
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from engine.play import triggers
from engine.play.events import Event
from engine.play.ruleset import Ruleset

_SHARED_KINDS = ("end", *triggers.NARRATED)


@cache
def _adapter(facts: Any) -> TypeAdapter[Any]:
    return TypeAdapter(facts)


def facts_fault(ruleset: Ruleset, event: Event) -> str | None:
    """How an event differs from what is declared, or None if it fits or its ruleset declares no facts.

    A seat may be told only some of an event's facts, but no undeclared ones.
    """
    if not ruleset.event_facts or event.kind in _SHARED_KINDS:
        return None
    if event.kind not in ruleset.event_facts:
        return f"The kind “{event.kind}” is not declared."
    declared = ruleset.event_facts[event.kind]
    try:
        _adapter(declared).validate_json(json.dumps(event.facts), strict=True, extra="forbid")
    except ValidationError as failure:
        return f"In “{event.kind}”: {failure}"
    told = {key for facts in event.veiled.values() for key in facts or ()}
    undeclared = sorted(told - declared.__annotations__.keys())
    return f"In “{event.kind}”, a seat is told undeclared facts: {undeclared}." if undeclared else None
