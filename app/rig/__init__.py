"""The client that runs on a sensor rig's computer."""
