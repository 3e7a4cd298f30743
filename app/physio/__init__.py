"""Cardiac, electrodermal and EEG signal processing: cleaning, features and stress tiers."""
