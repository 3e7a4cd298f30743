"""Radio phraseology: transmissions, clearances and readbacks, with no scenario."""
