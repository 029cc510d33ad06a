"""The running client, and what it knows of each interaction."""
