"""Modules for VASSAL, written from its source and from modules that it saved."""
