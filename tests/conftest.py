import os
import random
import secrets

import pytest
from hypothesis import HealthCheck, settings

from engine.rules.registry import installed, ruleset_named

os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test has a user folder of its own. Templates that were read from it are forgotten afterwards."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HEXFRONT_HOME", str(folder))
    yield folder
    if (folder / "oob_templates").exists() or (folder / "library").exists():
        for name in installed():
            ruleset_named(name).reload_templates()


@pytest.fixture(autouse=True)
def same_luck(monkeypatch):
    """The seeds that the studio picks, a match's secret one too, are the same in every run."""
    random.seed(1)
    monkeypatch.setattr(secrets, "randbits", random.getrandbits)
