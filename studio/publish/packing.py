"""Gathering a pack, and what should be put right before one is shared."""

from collections.abc import Iterable, Iterator, Sequence

from PySide6.QtCore import QSize

from engine.balance.kept_verdicts import recall
from engine.disk.names import file_name
from engine.formats import files
from engine.formats.packs import Cover, Offering, Pack, Playable, make_pack
from engine.model.problems import Problem, errors
from engine.model.records import About
from engine.model.scenario import Scenario
from engine.model.words import counted
from engine.play.campaign.checks import campaign_problems
from engine.rules.registry import check, installed, ruleset_named, shareable
from engine.templates.attachments import with_templates, with_tileset
from engine.templates.tilesets import find_tilesets
from studio.publish.drawing import Progress, ignore_progress
from studio.render.ink import encoded
from studio.render.patch import Style
from studio.render.thumbnails import thumbnail

_THUMBNAIL = QSize(480, 352)

NamedContent = tuple[str, Playable]
"""A scenario or a campaign, after the name that is wanted for its file."""


def _scenarios(content: Playable) -> list[Scenario]:
    if isinstance(content, Scenario):
        return [content]
    return [chapter.scenario for chapter in content.chapters.values()]


def faults(contents: Sequence[NamedContent]) -> Iterator[str]:
    """The reasons why any of a pack's contents could not be played."""
    for _, content in contents:
        found = errors(check(content)) if isinstance(content, Scenario) else campaign_problems(content, ruleset_named)
        for fault in found:
            yield f"“{content.about.title}”: {fault}"


def omissions(scenario: Scenario) -> list[Problem]:
    """What a stranger who was given the scenario would miss."""
    about = scenario.about
    messages = []
    if about.title.strip() in ("", About().title):
        messages.append("It has no title of its own.")
    if not about.author.strip():
        messages.append("It names no author.")
    if not about.briefing.strip() and not any(side.briefing for side in scenario.sides.values()):
        messages.append("It has no briefing.")
    if not about.licence.strip():
        messages.append("It has no licence, so nobody knows what they may do with it.")
    problems = [Problem("warning", message, "Fill it in.", "about") for message in messages]
    if not recall(ruleset_named(scenario.ruleset), scenario):
        message = "Its balance has not been measured as it now stands."
        problems.append(Problem("warning", message, "Assess it.", "balance"))
    return problems


def _distinct(texts: Iterable[str | None]) -> list[str]:
    """Each text that is not empty, once, in order."""
    return list(dict.fromkeys(text for text in texts if text))


def cover_for(contents: Sequence[NamedContent], **given: str | None) -> Cover:
    """A pack's cover. Whatever is not given comes from the contents, and their credits are always kept."""
    playables = [content for _, content in contents]
    scenarios = [scenario for content in playables for scenario in _scenarios(content)]
    authors = [content.about.author for content in (*playables, *scenarios)]
    licences = [scenario.about.licence for scenario in scenarios]
    first_edition = scenarios[0].about.edition if scenarios else ""
    credits = [line for scenario in scenarios for line in scenario.credits]
    return Cover(
        title=given.get("title") or playables[0].about.title,
        author=given.get("author") or ", ".join(_distinct(authors)),
        edition=given.get("edition") or first_edition,
        licence=given.get("licence") or ", ".join(_distinct(licences)),
        credits="\n".join(_distinct([given.get("credits"), *credits])),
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
    """How large a scenario or a campaign is, in words."""
    if isinstance(content, Scenario):
        return counted(len(content.units), "unit")
    return f"A campaign of {counted(len(content.chapters), 'scenario')}"


def _free_stem(wanted: str, taken: set[str]) -> str:
    """The start of a file's name, numbered if it is taken. Some disks ignore case, so `taken` is case-folded."""
    stem = file_name(wanted)
    copy = 1
    while stem.casefold() in taken:
        copy += 1
        stem = f"{file_name(wanted)} {copy}"
    return stem


def build_pack(contents: Sequence[NamedContent], cover: Cover, progress: Progress = ignore_progress) -> Pack:
    """A pack of some scenarios and campaigns, with their thumbnails and the tilesets and templates that they need."""
    entries: dict[str, bytes] = {}
    attachments: dict[str, bytes] = {}
    offerings = []
    taken: set[str] = set()
    tilesets = find_tilesets()
    for done, (wanted_name, content) in enumerate(contents):
        progress(done / len(contents))
        stem = _free_stem(wanted_name, taken)
        taken.add(stem.casefold())
        about = content.about
        name = f"{stem}.{files.KINDS[type(content)]}.json"
        offering = Offering(file=name, title=about.title, extent=extent(content), briefing=about.briefing)
        entries[name] = files.to_bytes(_shared(content, attachments))
        if scenarios := _scenarios(content):
            first = scenarios[0]
            offering.ruleset = first.ruleset
            offering.thumbnail = f"thumbnails/{stem}.png"
            picture = thumbnail(first.board, Style(tilesets.of(first.board)), _THUMBNAIL)
            entries[offering.thumbnail] = encoded(picture, "PNG")
        if isinstance(content, Scenario) and content.ruleset in installed():
            offering.balance = recall(ruleset_named(content.ruleset), content)
        offerings.append(offering)
    entries.update(sorted(attachments.items()))
    return make_pack(cover, offerings, entries)
