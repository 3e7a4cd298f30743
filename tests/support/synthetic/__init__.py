"""Seeded synthetic speech, logs and sensor files, for the demo, the tests and the benchmarks."""
