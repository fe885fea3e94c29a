"""Sides that play a campaign from a list: hiring, buying, limits, ratings, scenarios and standings, for any game.

A function that returns refusals, offers or figures changes nothing. One that changes the table logs what it does.
"""
