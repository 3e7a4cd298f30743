"""Speech acts and exchanges in a crew's conversation, with no scenario."""
