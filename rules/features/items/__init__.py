"""Defining items, moving them about and using them."""
