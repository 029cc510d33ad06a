"""Dice for tests: scripted, or seeded."""

import random
from collections import deque


class ScriptedDice:
    """Gives exactly the faces it was loaded with, and fails the test on any other draw."""

    def __init__(self, *faces):
        self.faces = deque(faces)

    def load(self, *faces):
        self.faces.extend(faces)

    def roll(self, sides):
        assert self.faces, f"a d{sides} was drawn that the test did not script"
        face = self.faces.popleft()
        assert 1 <= face <= sides, f"the script has {face} for a d{sides}"
        return face


class SeededDice:
    def __init__(self, seed=0):
        self.random = random.Random(seed)
        self.drawn = 0

    def roll(self, sides):
        self.drawn += 1
        return int(self.random.random() * sides) + 1
