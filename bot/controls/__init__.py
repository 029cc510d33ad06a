"""Buttons, menus and forms. Each carries its whole action in its id, so it works after any restart."""
