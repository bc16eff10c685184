"""Gathering a pack, and what should be put right before one is shared."""

from collections.abc import Iterator, Sequence
from itertools import count

from PySide6.QtCore import QSize

from engine.balance.verdicts import recall
from engine.disk.names import file_name
from engine.formats import files
from engine.formats.packs import Cover, Offering, Pack, Playable, make_pack
from engine.model.problems import Problem, errors
from engine.model.records import About
from engine.model.scenario import Scenario
from engine.model.words import counted
from engine.play.campaign.progression import campaign_problems
from engine.rules.registry import check, installed, ruleset_named, shareable
from engine.templates.attachments import with_templates, with_tileset
from engine.templates.tilesets import find_tilesets
from studio.publish.drawing import Progress, unwatched
from studio.render.ink import encoded
from studio.render.patch import Style
from studio.render.thumbnails import thumbnail

_THUMBNAIL = QSize(480, 352)

Named = tuple[str, Playable]
"""With a name for its file."""


def _scenarios(content: Playable) -> list[Scenario]:
    return [content] if isinstance(content, Scenario) else [chapter.scenario for chapter in content.chapters.values()]


def faults(contents: Sequence[Named]) -> Iterator[str]:
    """Why any of them could not be played."""
    for _, content in contents:
        found = errors(check(content)) if isinstance(content, Scenario) else campaign_problems(content, ruleset_named)
        yield from (f"“{content.about.title}”: {fault}" for fault in found)


def omissions(scenario: Scenario) -> list[Problem]:
    """What a stranger would miss."""
    about = scenario.about
    mend = "Fill it in."
    wanting = {
        "It has no title of its own.": about.title.strip() in ("", About().title),
        "It names no author.": not about.author.strip(),
        "It has no briefing.": not about.briefing.strip()
        and not any(side.briefing for side in scenario.sides.values()),
        "It has no licence, so nobody knows what they may do with it.": not about.licence.strip(),
    }
    found = [Problem("warning", message, mend, "about") for message, lacks in wanting.items() if lacks]
    unmeasured = Problem("warning", "Its balance has not been measured as it now stands.", "Play a batch.", "balance")
    return found + [unmeasured] * (not recall(ruleset_named(scenario.ruleset), scenario))


def cover_for(contents: Sequence[Named], **given: str | None) -> Cover:
    """Whatever is not given comes from the contents. Their credits are always kept."""
    scenarios = [scenario for _, content in contents for scenario in _scenarios(content)]
    lines = {
        "title": [contents[0][1].about.title],
        "author": [one.about.author for one in (*(content for _, content in contents), *scenarios)],
        "edition": [scenario.about.edition for scenario in scenarios[:1]],
        "licence": [scenario.about.licence for scenario in scenarios],
    }
    credits = [given.get("credits"), *(line for scenario in scenarios for line in scenario.credits)]
    return Cover(
        credits="\n".join(dict.fromkeys(filter(None, credits))),
        **{key: given.get(key) or ", ".join(dict.fromkeys(filter(None, found))) for key, found in lines.items()},
    )


def _shared(content: Playable, attachments: dict[str, bytes]) -> Playable:
    """A scenario or campaign as a pack holds it. The files that it needs are added to the attachments."""

    def packed(scenario: Scenario) -> Scenario:
        scenario, tileset = with_tileset(shareable(scenario))
        attachments.update(tileset)
        if scenario.ruleset in installed():
            ruleset = ruleset_named(scenario.ruleset)
            scenario, templates = with_templates(scenario, ruleset.schema, ruleset.catalogue, ruleset.campaigns)
            attachments.update(templates)
        return scenario

    return packed(content) if isinstance(content, Scenario) else content.with_scenarios(packed)


def extent(content: Playable) -> str:
    if isinstance(content, Scenario):
        return counted(len(content.units), "unit")
    return f"A campaign of {counted(len(content.chapters), 'scenario')}"


def gather(contents: Sequence[Named], cover: Cover, progress: Progress = unwatched) -> Pack:
    entries = dict[str, bytes]()
    attachments = dict[str, bytes]()
    offerings = []
    taken = set[str]()
    tilesets = find_tilesets()
    for done, (wanted, content) in enumerate(contents):
        progress(done / len(contents))
        stems = (file_name(wanted) + f" {copy}" * (copy > 1) for copy in count(1))
        taken.add((stem := next(stem for stem in stems if stem.casefold() not in taken)).casefold())
        about = content.about
        name = f"{stem}.{files.KINDS[type(content)]}.json"
        offering = Offering(file=name, title=about.title, extent=extent(content), briefing=about.briefing)
        entries[name] = files.to_bytes(_shared(content, attachments))
        for first in _scenarios(content)[:1]:
            offering.ruleset = first.ruleset
            offering.thumbnail = f"thumbnails/{stem}.png"
            picture = thumbnail(first.board, Style(tilesets.of(first.board)), _THUMBNAIL)
            entries[offering.thumbnail] = encoded(picture, "PNG")
            if first is content and first.ruleset in installed():
                offering.balance = recall(ruleset_named(first.ruleset), first)
        offerings.append(offering)
    return make_pack(cover, offerings, entries | dict(sorted(attachments.items())))
