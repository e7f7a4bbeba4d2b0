"""The home's files, and projects' folders."""
