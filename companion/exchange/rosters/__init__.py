"""Fighters in and out: CSV sheets, army lists and saved warbands."""
