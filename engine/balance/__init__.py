"""Many games of one scenario, and what they show."""
