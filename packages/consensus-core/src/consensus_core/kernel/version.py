"""The version, which all four packages share."""

VERSION = "0.1.0"
