"""Short messages to the student, in the colours of their theme."""

from dataclasses import dataclass
from html import escape

_COLOURS = {"good": "#2e9e5b", "wait": "#d9822b", "plain": "#8a91a0"}


@dataclass(frozen=True, repr=False)
class Note:
    head: str
    text: str = ""
    tone: str = "plain"

    def __repr__(self) -> str:
        return f"{self.head} {self.text}".strip()

    def _repr_html_(self) -> str:
        parts = escape(self.text).split("`")
        text = "".join(f"<code>{one}</code>" if n % 2 else one for n, one in enumerate(parts))
        return box(f"<b>{escape(self.head)}</b> {text}", self.tone)


def box(html: str, tone: str = "plain") -> str:
    colour = _COLOURS[tone]
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="max-width:52em;margin:2px 0;'
        f'padding:8px 12px;border-left:4px solid {colour};background:{colour}1a">{html}</div>'
    )
