"""Steps that features and games call, such as spending a turn or applying a condition. No action is handled here."""
