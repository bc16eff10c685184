"""The operational rules: regiments on 4 km hexes, with supply, odds and landings."""
