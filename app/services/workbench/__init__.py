"""Training and comparing load models, and the labels that they learn from."""
