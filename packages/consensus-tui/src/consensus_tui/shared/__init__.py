"""What the commands, the hooks and the app all use: the session, names and plain output."""
