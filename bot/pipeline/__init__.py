"""The way in: every command, tap and form becomes an action here, and every error an answer."""
