"""Named entities, the relations between them, and announced events."""
