"""The files that Hexfront reads and writes. Nothing here knows a widget."""
