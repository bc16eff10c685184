"""Bringing order-of-battle sheets in, and sending them out."""
