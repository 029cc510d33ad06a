"""The campaign as a whole: settings, GMs, undo, and checking what comes from a file."""
