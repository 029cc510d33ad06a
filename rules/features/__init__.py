"""What the games share, a folder to a subject, each with its rules, pages and parsing."""
