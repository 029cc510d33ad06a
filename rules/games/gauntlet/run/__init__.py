"""Running the gauntlet: the book's own adventure, refereed by the bot. The city itself is the TOML files here."""
