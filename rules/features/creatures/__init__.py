"""Characters and foes: making, correcting, resting and showing them."""
