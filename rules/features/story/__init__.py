"""Play between the fights: speech, scenes, the notebook, relationships, and what a recap keeps."""
