"""Evidence that needs no scenario: from the flight data, the conversation, and one against the other."""
