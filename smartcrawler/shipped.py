"""Where the shipped models and ready topics are."""

from pathlib import Path
from typing import Literal


def shipped_folder(name: Literal["models", "seeds"]) -> Path:
    """A wheel holds the folder inside the package; a checkout holds it beside the package."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
