"""Widgets that know nothing of the open document: the map canvas, generated forms, commands and the theme."""
