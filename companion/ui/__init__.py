"""The screen. It holds no game state, and changes nothing except through the referee."""
