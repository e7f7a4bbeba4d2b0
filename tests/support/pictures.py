"""Small real pictures."""

import struct
import zlib

SVG = b'<?xml version="1.0"?>\n<!-- a box -->\n<svg xmlns="http://www.w3.org/2000/svg"></svg>'


def png(shade=0):
    """Draw one grey pixel."""

    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(bytes([0, shade])))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")
