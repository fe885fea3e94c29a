"""What a game is built from: the table that it acts on, and the types that declare its commands and attacks."""
