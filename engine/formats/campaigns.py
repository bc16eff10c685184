"""A campaign, and the progress made in one, as files hold them."""

from pydantic import BaseModel, Field

from engine.disk.reading import errors_from
from engine.disk.versions import NOUNS, Kind, heading, upgraded
from engine.formats.scenarios import read_scenario, write_scenario
from engine.formats.tables import write_stored
from engine.formats.text import Lines, in_order
from engine.model.fields import Data
from engine.model.limits import BadInput
from engine.model.records import Stored
from engine.play.campaign.model import Battle, Campaign, CarriedFormation, Chapter, Preface, Progress, Result


class StoredChapter(Stored):
    following: dict[Result, str] = Field(default_factory=dict)
    carried: tuple[str, ...] = ()
    replacements: int | None = Field(default=None, ge=0, le=100)
    """The percentage of losses that is made good after it. With none, its rule settings say."""
    stocks: bool = True
    """Whether aircraft, supplies and the like go on with the formations."""
    scenario: Data
    """A whole scenario file."""


class CampaignFile(Stored):
    about: Preface = Preface()
    chapters: dict[str, StoredChapter]
    """The chapters by id. The campaign starts with the first."""


class StoredProgress(BaseModel):
    target: int = 0
    chapter: str = ""
    battles: tuple[Battle, ...] = ()
    carried: tuple[CarriedFormation, ...] = ()
    plan: Data | None = None
    """A whole campaign file."""


def embedded(content: Data, wanted: Kind) -> Data:
    """The content, in today's version, of a file that is held within another."""
    kind, body = upgraded(content)
    if kind != wanted:
        raise BadInput(f"It is {NOUNS[kind]}, but should be {NOUNS[wanted]}.")
    return body


def _write_chapter(chapter: Chapter) -> Data:
    written: Data = {"following": in_order(chapter.following), "carried": list(chapter.carried)}
    if chapter.replacements is not None:
        written["replacements"] = chapter.replacements
    if not chapter.stocks:
        written["stocks"] = False
    written["scenario"] = heading("scenario") | write_scenario(chapter.scenario)
    written.update(in_order(chapter.unknown))
    return written


def write_campaign(campaign: Campaign) -> Data:
    chapters = {id: _write_chapter(chapter) for id, chapter in campaign.chapters.items()}
    return {"about": write_stored(campaign.about), "chapters": chapters, **in_order(campaign.unknown)}


def read_campaign(content: Data) -> Campaign:
    file = CampaignFile.model_validate(content)
    chapters = {}
    for id, stored in file.chapters.items():
        with errors_from(f"Chapter “{id}”"):
            scenario = read_scenario(embedded(stored.scenario, "scenario"))
        unknown = dict(stored.model_extra or {})
        chapters[id] = Chapter(scenario, stored.following, stored.carried, unknown, stored.replacements, stored.stocks)
    return Campaign(file.about, chapters, dict(file.model_extra or {}))


def write_progress(progress: Progress) -> Data:
    plan = None
    if progress.plan:
        plan = heading("campaign") | write_campaign(progress.plan)
    written: Data = {
        "target": progress.target,
        "chapter": progress.chapter,
        "battles": Lines(battle.model_dump(mode="json") for battle in progress.battles),
    }
    if progress.carried:
        written["carried"] = Lines(formation.model_dump(mode="json") for formation in progress.carried)
    return written | {"plan": plan}


def read_progress(stored: StoredProgress) -> Progress:
    with errors_from("Its campaign"):
        plan = read_campaign(embedded(stored.plan, "campaign")) if stored.plan else None
        if plan and stored.chapter not in plan.chapters:
            raise BadInput(f"It has no chapter “{stored.chapter}”.")
    return Progress(stored.target, plan, stored.chapter, stored.battles, stored.carried)
