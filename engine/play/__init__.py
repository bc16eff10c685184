"""What every ruleset shares: the protocol, dice, orders, events, views, games and their records."""
