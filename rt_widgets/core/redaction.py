"""Masks personal data that has a pattern."""

import re
from collections import Counter
from typing import Any

CAVEAT = (
    "Masking goes by patterns. It misses names, user names, birth dates, spelled-out or disguised "
    "numbers, and addresses and numbers in unfamiliar formats, and it can mask harmless numbers. "
    "Read the file before you publish it."
)

_START, _END = r"(?<![a-z\d+])(?<!\d[.-])", r"(?![a-z\d]|[.-]\d)"
_STREET = (
    "street|avenue|boulevard|(?-i:Road|Lane|Drive|Court|Place|Square|Terrace|Way|Close|Crescent"
    "|Highway|Parkway|Circle|St|Ave|Rd|Blvd|Ln|Dr|Ct|Pl|Hwy|Pkwy|ROAD|LANE|DRIVE|ST|AVE|RD)"
)
_NAME = r"(?:(?-i:[A-Z])[\w'.-]{0,24}|\d{1,3}(?:st|nd|rd|th))"
_FLAT = r"(?:\.?,? (?:apt\.?|apartment|suite|unit|flat|#) ?#?\w{0,2}\d\w{0,5})?"

# In order: an earlier pattern takes what a later one would mistake for its own. Every repeat is
# bounded, so hostile text cannot make a search slow.
_PATTERNS = [
    ("email", r"(?<![\w.+%-])[\w.+%'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}\.[^\W\d_]{2,24}"),
    ("id number", r"\b(?-i:[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?[A-Z\d]{1,3})?)\b"),  # IBAN
    (
        "card number",
        rf"{_START}(?:\d{{4}}(?:[ -]\d{{4}}){{3}}|\d{{4}}[ -]\d{{6}}[ -]\d{{4,5}}"
        rf"|[2-6]\d{{12,18}}){_END}",
    ),
    ("id number", rf"{_START}\d{{3}}[ -]\d\d[ -]\d{{4}}{_END}"),  # US social security
    (
        "id number",
        r"\b(?-i:[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]|[A-Z]{1,2}\d{7,9})\b",
    ),  # UK insurance, passports
    (
        "phone number",
        r"(?<![a-z\d+])\+\d{1,3}[ .-]?(?:\(\d{1,4}\)[ .-]?)?\d(?:[ .-]?\d){6,11}(?!\d)",
    ),
    (
        "phone number",
        rf"{_START}(?:1[ .-]?)?(?:\(\d{{3}}\) ?|\d{{3}}[ .-]?)\d{{3}}[ .-]?\d{{4}}{_END}",
    ),
    ("phone number", rf"{_START}(?:\(0\d{{1,4}}\) ?|0\d{{1,4}}[ /-]?)\d(?:[ -]?\d){{6,7}}{_END}"),
    ("phone number", rf"{_START}\d{{3}}-(?!\d{{2}}00)\d{{4}}{_END}"),
    ("id number", rf"{_START}\d{{9,24}}{_END}"),
    ("address", rf"\b\d{{1,6}}[a-z]?,? (?:{_NAME} ){{1,4}}(?:{_STREET})\b{_FLAT}"),
    (
        "address",
        rf"\b\d{{1,6}}[a-z]? (?:[a-z]{{1,24}} ){{1,2}}(?<!\bthe )"
        rf"(?:street|avenue|boulevard|road|st|ave|rd)\b{_FLAT}",
    ),
    ("address", r"\bp\.? ?o\.? box \d{1,8}\b"),
]
_COMPILED = [(kind, re.compile(pattern, re.IGNORECASE)) for kind, pattern in _PATTERNS]
_ODD_SPACES = re.compile(r"\\[nrt]|[\u00a0\u2007\u2009\u202f]")
_ODD_HYPHENS = re.compile(r"[\u2010-\u2013\u2212]")
_WORTH_A_LOOK = re.compile(r"[\d@]")


class Redactor:
    def __init__(self) -> None:
        self.masked: Counter[str] = Counter()

    def __call__(self, text: str) -> str:
        if not _WORTH_A_LOOK.search(text):
            return text
        # Searched in place of the text, and as long: plain spaces and hyphens, no JSON escapes.
        plain = _ODD_HYPHENS.sub("-", _ODD_SPACES.sub(lambda found: " " * len(found[0]), text))
        for kind, pattern in _COMPILED:
            if spans := [found.span() for found in pattern.finditer(plain)]:
                text, plain = (_masked(one, spans, f"[{kind.upper()}]") for one in (text, plain))
                self.masked[kind] += len(spans)
        return text

    def within(self, value: Any) -> Any:
        """Masks all text in a JSON value."""
        if isinstance(value, dict):
            return {key: self.within(one) for key, one in value.items()}
        if isinstance(value, list):
            return [self.within(one) for one in value]
        return self(value) if isinstance(value, str) else value


def _masked(text: str, spans: list[tuple[int, int]], mask: str) -> str:
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return mask.join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
