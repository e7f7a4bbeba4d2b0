"""Text as lines of terminal cells. Nothing here knows of Textual, or calls the server."""
