"""The vocabulary of every other layer: errors, limits, names, text, and what an action is."""
