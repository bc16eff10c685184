"""What really happened, and people's saved games, beside the computer's."""

import pytest

from engine.balance.approaches import Fixture
from engine.balance.batch import Plan, play_batch
from engine.balance.history import History, history_of, likeness, read_history
from engine.balance.playtests import playtests_account, read_playtest, without_copies
from engine.balance.summary import Summary
from engine.balance.worker_pools import WorkerPool
from engine.formats import files
from engine.model.limits import BadInput
from tests.support.arena import play_out
from tests.support.assessed import bridgehead, matchup_of
from tests.support.makers import battle


@pytest.fixture(scope="module")
def summary():
    matchup = matchup_of(bridgehead().scenario)
    return Summary(matchup, play_batch(matchup, Plan(20), WorkerPool()))


def read(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "history.toml").write_text(text, encoding=encoding)
    return read_history(path, bridgehead().scenario, ["o8"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_history_file_names_places_and_sides_as_the_designer_does(tmp_path, encoding):
    history = read(tmp_path, '[held]\n" the Bridge" = "BLUE"\n[losses]\nRed = 62.5\n', encoding)
    assert history == History(held={"o8": "blue"}, losses={"red": 62.5})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", r"needs a table \[held\]"),
        ('[held]\nFord = "Blue"', "no place “Ford”. It has: The bridge"),
        ('[held]\no8 = "Green"', "no side “Green”. It has: Blue, Red"),
        ("[losses]\nBlue = 140", "“losses.Blue” is wrong"),
        ("[losses]\nBlue = nan", "“losses.Blue” is wrong"),
        ("[lost]\nBlue = 4", "“lost” is not a key"),
        ("[losses]\nBlue = 0.45", "“Blue” has 0.45. Write 45 for 45%"),
        ("[losses]\nBlue = true", "“Blue” needs a percentage"),
        ("[losses]\nBlue = 4\nblue = 5", r"Blue is named twice under \[losses\]"),
        ('[held]\no8 = "Red"\n"The bridge" = "Blue"', r"The bridge is named twice under \[held\]"),
        ("[held", "not valid TOML"),
    ],
)
def test_a_faulty_history_file_is_refused_with_its_name_and_the_cause(tmp_path, text, words):
    with pytest.raises(BadInput, match=f"history.toml: .*{words}"):
        read(tmp_path, text)


@pytest.mark.parametrize(("written", "percent"), [('"45%"', 45), ('"62,5 %"', 62.5), ('"0.5%"', 0.5), ("1", 1)])
def test_losses_may_have_a_percent_sign_or_a_decimal_comma(tmp_path, written, percent):
    assert read(tmp_path, f"[losses]\nRed = {written}").losses == {"red": percent}


def test_a_history_file_never_takes_one_place_or_side_for_another(tmp_path):
    scenario = bridgehead().scenario
    bridge = scenario.objectives["o8"].but(name="Pont-l'Évêque")
    scenario.objectives = {"o8": bridge, "o9": bridge.but(id="o9", at=(2, 9))}
    scenario.sides["blue"] = scenario.sides["blue"].but(name="Green")
    scenario.sides["red"] = scenario.sides["red"].but(name="Blue")
    path = tmp_path / "history.toml"
    path.write_text('[held]\n"pont l’eveque" = "Blue"', encoding="utf-8")
    assert read_history(path, scenario, ["o9"]).held == {"o9": "red"}
    with pytest.raises(BadInput, match=r"More than one place is called .* Write “0309” or “0310” instead"):
        read_history(path, scenario, ["o8", "o9"])
    path.write_text('[held]\n0310 = "Green"', encoding="utf-8")
    assert read_history(path, scenario, ["o8", "o9"]).held == {"o9": "blue"}


def test_games_are_near_history_when_they_end_with_its_holders_and_about_its_losses(summary):
    scenario = summary.scenario.copy()
    assert likeness(history_of(scenario), summary) is None
    scenario.objectives["o8"] = scenario.objectives["o8"].but(held_in_history="blue")
    taken = [game for game in summary.results if game.holders == (0,)]
    assert likeness(history_of(scenario), summary).near.wins == len(taken) >= summary.wins[0].wins
    lightest = min(game.losses[0] for game in taken)
    scenario.sides["blue"] = scenario.sides["blue"].but(lost_in_history=lightest)
    compared = likeness(history_of(scenario), summary)
    assert compared.near.wins == sum(game.losses[0] <= lightest + 10 for game in taken) < len(taken)
    assert (compared.nearest in taken, compared.nearest.losses[0] <= lightest + 10) == (True, True)
    assert "Blue held The bridge, as in" in " ".join(compared.account())


def saved_game(tmp_path, game):
    files.save(game.record(), path := tmp_path / "tuesday.game.json")
    return path


def test_a_saved_game_has_the_result_that_the_lab_would_note(tmp_path, summary):
    noted = next(game for game in summary.results if game.winner == 0)
    playtest = read_playtest(saved_game(tmp_path, summary.matchup.replayed(Fixture(noted.seed))), summary.matchup)
    assert playtest.result == noted._replace(digest="", late_standing=())
    assert playtest.share_alike(summary) == summary.wins[noted.winner].value
    assert "another revision" not in " ".join(playtests_account([playtest], summary))


def test_two_copies_of_one_game_count_once(tmp_path, summary):
    playtests = []
    for name, seed in ("anna", 1), ("bert", 1), ("carl", 2):
        files.save(summary.matchup.replayed(Fixture(seed)).record(), path := tmp_path / f"{name}.game.json")
        playtests.append(read_playtest(path, summary.matchup))
    assert [playtest.path.name for playtest in without_copies(playtests)] == ["bert.game.json", "carl.game.json"]


def test_a_game_of_another_revision_counts_but_says_so(tmp_path, summary):
    game = bridgehead(attackers=2).start()
    play_out(game)
    overall, line = playtests_account([read_playtest(saved_game(tmp_path, game), summary.matchup)], summary)
    assert overall.startswith("In 1 saved game, Blue takes 0%")
    assert (line.startswith("tuesday.game.json: Victory for Red."), "another revision" in line) == (True, True)


def test_an_unfinished_game_or_one_of_another_scenario_is_refused(tmp_path, summary):
    with pytest.raises(BadInput, match=r"tuesday\.game\.json: That game has not been played to its end"):
        read_playtest(saved_game(tmp_path, bridgehead().start()), summary.matchup)
    with pytest.raises(BadInput, match="a game of another scenario"):
        read_playtest(saved_game(tmp_path, matchup_of(battle()).first), summary.matchup)
