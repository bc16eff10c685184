"""Help for a designer that needs a ruleset: checks, their remedies, conversion and random scenarios."""
