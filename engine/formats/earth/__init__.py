"""Maps of real ground, from elevation and feature files."""
