"""Builds labelled examples, and trains and evaluates load models."""
