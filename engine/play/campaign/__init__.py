"""Campaigns: chains of scenarios, and what each hands on to the next."""
