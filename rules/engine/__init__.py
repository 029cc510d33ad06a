"""What a rule runs on: the table, who is asking, the dice, the report, and the shape of a game."""
