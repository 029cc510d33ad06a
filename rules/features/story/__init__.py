"""Play between the fights: speech and relationships."""
