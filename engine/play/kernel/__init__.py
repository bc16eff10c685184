"""What a ruleset builds its game from: shared state, order handlers, saving, seats' knowledge and wording."""
