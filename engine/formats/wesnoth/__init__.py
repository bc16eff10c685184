"""Importing maps from Battle for Wesnoth."""
