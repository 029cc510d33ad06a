"""Starting and running fights, with their boards, maps and reminders."""
