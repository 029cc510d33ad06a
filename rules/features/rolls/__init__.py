"""Plain dice, luck, rolls that the GM asks for, and exact odds."""
