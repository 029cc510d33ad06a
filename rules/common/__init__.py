"""The rules that do not depend on the game."""
