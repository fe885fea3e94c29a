"""Each panel is a function from the table to lines."""
