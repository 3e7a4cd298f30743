"""Value types and exceptions shared by all layers."""
