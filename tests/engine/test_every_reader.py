"""Every reader, given its file as people really save it, and then broken in seeded ways."""

import gzip
import io
import json
import os
import random
import re
import shutil
import traceback
import zipfile
from dataclasses import replace
from functools import cache

import pytest

from engine.balance.history import read_history
from engine.disk.folders import user_folder
from engine.disk.reading import errors_from
from engine.formats import files, packs
from engine.formats.scenarios import OrderOfBattle
from engine.formats.sheets.exporting import export_sheet
from engine.formats.sheets.importing import import_sheet
from engine.formats.sheets.mapping import Mapping, read_mapping
from engine.formats.sheets.reading import read_sheet
from engine.formats.tiled.importing import import_tiled
from engine.formats.tiled.mapping import TileMapping, read_tile_mapping
from engine.formats.tiled.reading import read_tiled
from engine.formats.wesnoth.importing import import_wesnoth
from engine.model.board import Board
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.play.campaign.checks import campaign_problems
from engine.play.campaign.model import Campaign
from engine.play.game import Game, GameRecord
from engine.rules.registry import check, check_map, ruleset_named
from engine.templates.catalogue import read_catalogue
from engine.templates.tilesets import find_tilesets
from tests.support.assessed import bridgehead
from tests.support.ground import made, place, square, valley
from tests.support.makers import RELEASED, battle, blank

V1, TACTICAL = RELEASED / "v1", ruleset_named("tactical")
BREAKINGS = range(*map(int, os.environ.get("HEXFRONT_BREAKINGS", "25").split(",")))
ODD_VALUES = [None, True, -1, 0, 1.5, 10**12, "", "x", "<b>", [], [[]], [1, 2], [-5, 99999], {}, {"a": 1}]
ODD_WORDS = [b"", b"0", b"-1", b"99999999999", b"1e999", b"nan", b"x", b'"', b"\0", b"\xff", b"\n", b"[", b"true"]


def own(path):
    """All that opening it does."""
    content = files.load(path)
    if isinstance(content, GameRecord):
        with errors_from(path):
            Game.resume(ruleset_named(content.scenario.ruleset), content).view(None).counters()
    elif isinstance(content, Campaign):
        with errors_from(path):
            list(campaign_problems(content, ruleset_named))
    else:
        check_map(content) if isinstance(content, Board) else check(
            content if isinstance(content, Scenario) else content.forces
        )
    return files.to_bytes(content)


def sheet(path):
    return files.to_bytes(
        OrderOfBattle(import_sheet(read_sheet(path, Mapping()), Mapping(), TACTICAL, blank(), False).forces)
    )


def installed(*folders):
    def read(path):
        (folder := user_folder().joinpath(*folders)).mkdir(parents=True, exist_ok=True)
        shutil.copy(path, folder)
        if folders[0] == "tilesets":
            faults, found = (tilesets := find_tilesets()).faults, tilesets.found.get(path.stem)
        else:
            read = read_catalogue("tactical", TACTICAL.schema, TACTICAL.rate)
            faults, found = read.faults, read.nations.get(path.stem) or read.lists["equipment"].get("my_cromwell")
        (folder / path.name).unlink()
        if faults:
            raise BadInput(faults[0])
        return found

    return read


def ground(path):
    return files.to_bytes(made(path, hex_metres=1000)[0])


def tiled(path):
    """Its doubts name the file, so they are left out."""
    return files.to_bytes(replace(import_tiled(read_tiled(path), TileMapping()).board, doubts={}))


@cache
def samples():
    """By name, each file's content and its reader."""
    wood = {"type": "Polygon", "coordinates": [[place(*point) for point in square(1, 1, 4, 4)]]}
    features = [{"type": "Feature", "properties": {"landuse": "forest", "name": "Forêt"}, "geometry": wood}]
    rows = "\n".join(" ".join(str(100 + row * column) for column in range(12)) for row in range(12))
    tmj = {"orientation": "hexagonal", "width": 2, "height": 2, "tilewidth": 32, "tileheight": 32, "hexsidelength": 16}
    tmj |= {
        "staggeraxis": "y",
        "staggerindex": "even",
        "tilesets": [{"firstgid": 1, "name": "é", "tiles": [{"id": 0, "type": "woods"}]}],
    }
    tmj["layers"] = [
        {"type": "tilelayer", "name": "a", "width": 2, "height": 2, "data": [1, 0, 0, 1]},
        {"type": "objectgroup", "objects": [{"name": "Sète", "x": 20, "y": 20}]},
    ]
    texts = {
        "a.map": (
            "\n".join(["Gg, Gs^Fp, Hh, Re, Ww", "Gg, 1 Kh, Château Gg^Vh, Re, Ww"] * 3),
            lambda path: files.to_bytes(import_wesnoth(path)[0]),
        ),
        "a.osm": (valley().text().replace("5-я", "Sète"), ground),
        "a.geojson": (
            json.dumps({"type": "FeatureCollection", "features": features}, indent=1, ensure_ascii=False),
            ground,
        ),
        "a.asc": (
            f"ncols 12\nnrows 12\nxllcorner 10.44\nyllcorner 50.44\ncellsize 0.01\nNODATA_value -9999\n{rows}\n",
            ground,
        ),
        "history.toml": (
            '[held]\n"The bridge" = "Blue"\n\n[losses]  # À peu près\nRed = 45\n',
            lambda path: read_history(path, bridgehead().scenario, ["o8"]),
        ),
        "a.tmj": (json.dumps(tmj, indent=1, ensure_ascii=False), tiled),
    }
    kept = {path.name: (path.read_bytes(), own) for path in V1.glob("*.*.json")}
    for name, reader in {
        "valley.tmx": tiled, "forces.csv": sheet, "tiles.json": read_tile_mapping, "columns.toml": read_mapping,
        "two.hexpack": packs.load_pack, "home/tilesets/tuscany.toml": installed("tilesets"),
        "home/oob_templates/tactical/equipment/cruisers.toml": installed("oob_templates", "tactical", "equipment"),
        "home/oob_templates/tactical/nations/my_templates.toml": installed("oob_templates", "tactical", "nations"),
    }.items():  # fmt: skip
        kept[name.rpartition("/")[2]] = (V1 / name).read_bytes(), reader
    export_sheet(battle(), TACTICAL.schema, book := user_folder() / "a.xlsx")
    kept |= {"a.xlsx": (book.read_bytes(), sheet), "a.osm.gz": (gzip.compress(texts["a.osm"][0].encode()), ground)}
    return kept | {name: (text.encode(), reader) for name, (text, reader) in texts.items()}


NAMES = [
    *sorted(path.name for path in V1.glob("*.*.json")), "valley.tmx", "forces.csv", "tiles.json", "columns.toml",
    "two.hexpack", "tuscany.toml", "cruisers.toml", "my_templates.toml", "a.xlsx", "a.osm.gz", "a.map", "a.osm",
    "a.geojson", "a.asc", "a.tmj", "history.toml",
]  # fmt: skip


def untidy(name, raw):
    yield raw
    if not name.endswith((".hexpack", ".xlsx", ".gz")):
        text = raw.decode("utf-8-sig").replace("\r\n", "\n")
        for encoding in "utf-8-sig", "utf-16", "cp1252":
            declared = text.replace(
                'encoding="UTF-8"', f'encoding="{encoding.replace("cp", "windows-").removesuffix("-sig")}"'
            )
            if declared.encode(encoding, "ignore").decode(encoding) == declared:
                yield (declared.replace("\n", "\r\n") + "\r\n").encode(encoding)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_an_untidy_file_reads_like_a_clean_one(tmp_path, name):
    (raw, read), (stem, _, suffix) = samples()[name], name.partition(".")
    (clean := tmp_path / name).write_bytes(raw)
    (odd := tmp_path / "Übung 1 (копия)" / f"{stem}.{suffix.upper()}").parent.mkdir()
    expected = read(clean)
    assert expected
    for content in untidy(name, raw):
        odd.write_bytes(content)
        assert read(odd) == expected, content[:40]


def with_an_odd_value(dice, node):
    """One part, at any depth, is dropped or replaced."""
    key = dice.choice(list(node) if isinstance(node, dict) else range(len(node)))
    if isinstance(node[key], dict | list) and node[key] and dice.random() < 0.85:
        with_an_odd_value(dice, node[key])
    elif dice.random() < 0.15:
        del node[key]
    else:
        node[key] = dice.choice(ODD_VALUES)
    return node


def broken(dice, raw):
    luck, place = dice.random(), dice.randrange(len(raw))
    if raw.startswith(b"PK") and luck < 0.7:
        with zipfile.ZipFile(io.BytesIO(raw)) as old, zipfile.ZipFile(buffer := io.BytesIO(), "w") as new:
            victim = dice.choice(old.namelist())
            for name in old.namelist():
                new.writestr(name, broken(dice, old.read(name)) if name == victim else old.read(name))
        return buffer.getvalue()
    if raw.startswith(b"{") and luck < 0.85:
        return json.dumps(with_an_odd_value(dice, json.loads(raw))).encode()
    if luck < 0.7 and (words := list(re.finditer(rb"[\w.]+", raw))):
        start, end = dice.choice(words).span()
        return raw[:start] + dice.choice(ODD_WORDS) + raw[end:]
    return dice.choice(
        [raw[:place], raw[:place] + dice.randbytes(3) + raw[place + 3 :], raw[:place] + raw[place + 40 :]]
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_a_broken_file_is_read_or_refused_by_name(tmp_path, name):
    """`HEXFRONT_BREAKINGS=25,2000` tries other seeds."""
    (raw, read), refusals, crashes = samples()[name], [], {}
    for seed in BREAKINGS:
        (tmp_path / name).write_bytes(broken(random.Random(seed), raw))
        try:
            read(tmp_path / name)
        except BadInput as refusal:
            refusals.append(str(refusal))
        except Exception as crash:
            place = traceback.extract_tb(crash.__traceback__)
            crashes[
                next(f"{one.filename}:{one.lineno}" for one in reversed(place) if "site-packages" not in one.filename)
            ] = seed, repr(crash)[:120]
    assert not crashes, "\n".join(map(str, crashes.items()))
    assert refusals
    assert [one for one in refusals if name not in one] == []
