"""A campaign, in from a file: a worker unpacks it to a staging database and checks it, and the bot copies that in."""
