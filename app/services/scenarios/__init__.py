"""Reading and editing scenarios and the competency framework."""
