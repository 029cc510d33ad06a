"""The bot as a program: the command line, the service and the demo."""
