"""The way out: getting a post, with its controls, to those who may read it."""
