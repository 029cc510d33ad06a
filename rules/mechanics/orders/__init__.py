"""Turns that play themselves: what a creature can do now, and what it would choose."""
