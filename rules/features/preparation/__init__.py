"""What a GM does before play: the bestiary, saved encounters, and a forecast of the fight."""
