"""A document's date, from its metadata."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

_KEYS = ("date", "published", "published_at", "date_published", "publication_date", "pubdate", "datum")


def date_of(metadata: Mapping[str, Any]) -> str | None:
    """As YYYY-MM-DD. Raises ValueError where a date is given that cannot be read, or in two ways."""
    given = next((value for key in _KEYS for name, value in metadata.items() if name.lower() == key), "")
    if not (text := str(given).strip()[:100]):
        return None
    try:
        return datetime.fromisoformat(text).date().isoformat()
    except ValueError:
        pass
    slashed = re.match(r"(\d\d?)[/-](\d\d?)[/-]\d\d", text)
    if slashed and int(slashed[1]) != int(slashed[2]) and max(int(slashed[1]), int(slashed[2])) <= 12:
        raise ValueError(f"'{text}' may have the day or the month first")
    import dateparser  # slow to import

    settings: Any = {"REQUIRE_PARTS": ["year"], "PREFER_DAY_OF_MONTH": "first", "PREFER_MONTH_OF_YEAR": "first"}
    settings["PARSERS"] = ["timestamp", "absolute-time"]
    if re.match(r"\d\d?\.", text):  # with dots, the day comes first in either language
        settings["DATE_ORDER"] = "DMY"
    found = dateparser.parse(text, languages=["en", "de"], settings=settings)
    if not found:
        raise ValueError(f"'{text}' is no date")
    return str(found.date())
