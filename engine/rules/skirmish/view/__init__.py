"""What a seat is shown of a skirmish game."""
