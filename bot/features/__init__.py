"""What needs Discord as well as the rules, such as the log, posts in character and reminders."""
