"""Speech acts: what a sentence does, such as raising a concern or sharing out a task."""
