"""Reads an anchoring corpus: one JSON object a line, plain or gzipped.

Each line has `Old` and `New` markdown, and `Cases`. A case has a `Kind`, an `Anchor` in the old
visible text, and the `Expected` passage in the new one, or null if the thread must detach.
"""

import gzip
import json
import random
from itertools import accumulate
from pathlib import Path
from string import ascii_lowercase
from typing import Any


def read_pairs(path: Path) -> list[dict[str, Any]]:
    """Read every revision pair of a corpus."""
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in data.splitlines() if line.strip()]


def real_document(path: Path, size: int, *, backwards: bool = False) -> str:
    """Join a corpus's documents, from its start or its end, into one of about `size` bytes.

    Each source is used once. If they run out they come round again, with their letters shifted.
    """
    sources = {
        str(pair.get("Source", index)): pair["Old"] for index, pair in enumerate(read_pairs(path))
    }
    texts = list({text[:200]: text for text in sources.values()}.values())
    half = "\n\n".join(texts[len(texts) // 2 :] if backwards else texts[: len(texts) // 2])
    rounds = range(size // len(half.encode()) + 1)
    shifted = (
        str.maketrans(ascii_lowercase, ascii_lowercase[n:] + ascii_lowercase[:n]) for n in rounds
    )
    joined = "\n\n".join(half.translate(table) for table in shifted)
    return joined.encode()[:size].decode(errors="ignore")


def chinese_document(size: int) -> str:
    """Make about `size` bytes of paragraphs from 3,000 characters, the first of them most often.

    It means nothing, and has more distinct pairs of characters than real prose has.
    """
    characters, chooser = [chr(0x4E00 + n) for n in range(3000)], random.Random(0)
    weights = list(accumulate(1 / (rank + 10) for rank in range(len(characters))))

    def sentence() -> str:
        return "".join(chooser.choices(characters, cum_weights=weights, k=24)) + "\u3002"

    count = size // len(f"{sentence() * 5}\n\n".encode())
    return "\n\n".join("".join(sentence() for _ in range(5)) for _ in range(count))
