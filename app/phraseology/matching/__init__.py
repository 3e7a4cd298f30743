"""Matches scenario phrase patterns against speech."""
