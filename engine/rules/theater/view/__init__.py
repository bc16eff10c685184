"""What a seat is shown of a theater game."""
