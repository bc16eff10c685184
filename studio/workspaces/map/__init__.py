"""The Map workspace: painting terrain."""
