"""What the last batch said of a scenario, kept in the user folder so that a pack can repeat it while it holds."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from engine.balance.cache_files import write_cache_file
from engine.balance.findings import account, headline
from engine.balance.study import Study
from engine.disk.folders import user_folder
from engine.formats import files
from engine.model.records import About
from engine.model.scenario import Scenario
from engine.play.ruleset import Ruleset

_MOST_KEPT = 200


def _path(ruleset: Ruleset, scenario: Scenario) -> Path:
    """The file for a scenario's verdict.

    Rewording the title, briefings or credits changes no game, so it leaves the verdict standing.
    """
    length = {name: getattr(scenario.about, name) for name in ("turns", "overtime", "overtime_chance")}
    survey = scenario.board.survey.but(tracing=None, credit="")
    sides = {id: side.but(briefing="") for id, side in scenario.sides.items()}
    bare = replace(scenario, about=About(**length), sides=sides, board=replace(scenario.board, survey=survey))
    key = hashlib.sha256(b"%d" % ruleset.revision + files.to_bytes(bare)).hexdigest()
    return user_folder() / "verdicts" / f"{key[:32]}.txt"


def remember(study: Study) -> None:
    """Keep a study's verdict, without any comparison with another revision. It is no failure if it cannot be kept."""
    main = study.main
    if not main.games:
        return
    words = " ".join([f"{headline(main)}.", *account(replace(study, rival=None))])
    write_cache_file(_path(main.matchup.ruleset, main.scenario), words.encode(errors="replace"), _MOST_KEPT)


def recall(ruleset: Ruleset, scenario: Scenario) -> str:
    """The last verdict on a scenario, or nothing unless a batch has been played of it just as it is."""
    with suppress(OSError, ValueError):
        return _path(ruleset, scenario).read_text(encoding="utf-8")
    return ""
