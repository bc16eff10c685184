"""What a scenario adds to any ruleset: fixed units, uncertain arrivals, choices, and changes to its ground."""
