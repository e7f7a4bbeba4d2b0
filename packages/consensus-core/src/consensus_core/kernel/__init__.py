"""What an operation and a call are, and how one is dispatched."""
