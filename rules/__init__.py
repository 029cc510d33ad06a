"""The games: synchronous, with no Discord, no database, no clock and no randomness of their own."""
