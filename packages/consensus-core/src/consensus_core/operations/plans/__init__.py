"""Plans, their threads, and review rounds."""
