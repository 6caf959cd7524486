"""The labelled data and test web that may lie beside the checkout."""

import json
import lzma
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared"

needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(), reason="needs the labelled data and test web in ../shared"
)


def shared_rows(name):
    with lzma.open(SHARED / "data" / f"{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
