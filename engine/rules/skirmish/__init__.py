"""The skirmish rules: four countries in two alliances, fire duels and a daily newspaper."""
