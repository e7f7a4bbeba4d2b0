"""What a coding agent's shell command, write or read would do, judged from its text."""
