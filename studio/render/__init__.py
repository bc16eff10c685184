"""Painting maps and counters with QPainter. There are no widgets here."""
