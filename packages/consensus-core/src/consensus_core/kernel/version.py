"""The version, which all four packages share."""

VERSION = "0.2.0"
