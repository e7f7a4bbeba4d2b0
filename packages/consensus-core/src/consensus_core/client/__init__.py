"""The typed methods, in this process or over HTTP."""
