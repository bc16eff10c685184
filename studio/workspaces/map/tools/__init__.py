"""The tools of the Map workspace."""
