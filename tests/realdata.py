"""Where the public data sets lie. Tests marked `realdata` are skipped without them."""

import os
from pathlib import Path

DATA = Path(os.environ.get("TAGSEED_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
