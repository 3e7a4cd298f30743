"""Files, imports, streams, and the placement of recordings on a timeline."""
