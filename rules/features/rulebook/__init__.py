"""Looking up a rule, and the topics that every game has."""
