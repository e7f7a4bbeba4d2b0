"""Tasks, connections to models, and runs."""
