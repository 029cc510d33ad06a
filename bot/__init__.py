"""Discord: commands and buttons in, embeds out."""
