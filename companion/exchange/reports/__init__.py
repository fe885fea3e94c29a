"""What happened, for reading: the history in figures, and battle reports."""
