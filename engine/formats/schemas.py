"""JSON Schemas for Hexfront's files. `python -m engine.formats.schemas FOLDER` writes them."""

import json
import sys
from pathlib import Path

from pydantic import BaseModel

from engine.disk.versions import Kind, heading
from engine.formats.campaigns import CampaignFile
from engine.formats.games import GameFile
from engine.formats.maps import MapFile
from engine.formats.packs import Manifest
from engine.formats.scenarios import ForcesFile, ScenarioFile
from engine.formats.sealing import SealedFile

_MODELS: dict[str, tuple[Kind, type[BaseModel]]] = {
    "scenario": ("scenario", ScenarioFile),
    "map": ("map", MapFile),
    "oob": ("oob", ForcesFile),
    "campaign": ("campaign", CampaignFile),
    "game": ("game", GameFile),
    "sealed-game": ("game", SealedFile),
    "pack": ("pack", Manifest),
}


def schemas() -> dict[str, str]:
    """The text of each schema, by file name."""
    texts = {}
    for name, (kind, model) in _MODELS.items():
        schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **model.model_json_schema()}
        schema["title"] = f"Hexfront {name} file"
        heading_properties = {key: {"const": value} for key, value in heading(kind).items()}
        schema["properties"] = heading_properties | schema["properties"]
        schema["required"] = [*heading(kind), *schema["required"]]
        texts[f"{name}.schema.json"] = json.dumps(schema, indent=1, ensure_ascii=False) + "\n"
    return texts


if __name__ == "__main__":
    for name, schema_text in schemas().items():
        Path(sys.argv[1], name).write_bytes(schema_text.encode())
