"""The application. Importing it puts `analytics`, `data`, `pages` and `queries` first on the import path."""

import sys
from pathlib import Path

__version__ = "0.1.0"

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the folders in `_app`; a clone has them beside this package.
ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent

sys.path.insert(0, str(ROOT))
