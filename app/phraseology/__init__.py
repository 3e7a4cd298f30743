"""Aviation phraseology: text normalisation and call matching."""
