"""Garbage collector tuning."""

import gc


def raise_gc_threshold() -> None:
    """Raise the generation 0 threshold of the garbage collector.

    Imports and long debriefs allocate millions of objects and few cycles, so most collections free nothing.
    """
    gc.set_threshold(50_000)
