"""Seeded orders. They come from hashes, so they are the same on every machine and release."""

import hashlib
from collections.abc import Mapping, Sequence, Set

from rt_widgets.core.raters import Rater

BLOCK = 20


def draw(seed: int, purpose: str, *about: str) -> float:
    """A number in [0, 1) that depends on the arguments alone."""
    key = "\0".join((str(seed), purpose, *about)).encode()
    return int.from_bytes(hashlib.blake2b(key, digest_size=6).digest()) / 2**48


def shared_order(seed: int, batches: Mapping[str, int]) -> list[str]:
    """The order that everyone moves through. Items added later come later."""
    return sorted(batches, key=lambda item: (batches[item], draw(seed, "order", item)))


def own_order(seed: int, rater: Rater, shared: Sequence[str], own: Set[str] | None) -> list[str]:
    """Reshuffled inside blocks: raters overlap early, yet no item always follows another."""
    places = [
        (position // BLOCK, draw(seed, "own", *rater, item), item)
        for position, item in enumerate(shared)
        if own is None or item in own
    ]
    return [item for _, _, item in sorted(places)]


def side_order(seed: int, rater: Rater, item: str, names: Sequence[str]) -> list[str]:
    return sorted(names, reverse=draw(seed, "side", *rater, item) < 0.5)
