"""Build a synthetic lesson's flight data, audio and truth table from one YAML file."""
