"""What goes in and out as files: rosters, warbands, house rules and battle reports."""
