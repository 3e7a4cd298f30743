"""Measure readback checking on real controller transmissions, each answered by a generated readback."""
