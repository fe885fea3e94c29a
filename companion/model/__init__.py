"""Plain data: the state of a campaign, and what happened in it."""
