"""The Hexfront library. These names are its public API; every module inside is internal. See docs/scripting.md."""

from engine.api import Editor, auto_play, load, play_batch, save
from engine.model.limits import BadInput
from engine.rules.registry import check
from engine.scripted import start

__all__ = ["BadInput", "Editor", "auto_play", "check", "load", "play_batch", "save", "start"]
