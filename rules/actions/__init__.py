"""Everything a member can ask for, as small values. Commands, buttons and forms all produce these."""
