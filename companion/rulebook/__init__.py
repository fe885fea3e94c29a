"""Finds, merges and checks ruleset files."""
