"""Powers: whom one reaches, and the one interpreter that runs its steps in either game."""
