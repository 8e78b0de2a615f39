"""Seeded orders. They come from hashes, so they are the same on every machine and release."""

import hashlib
from collections.abc import Mapping, Sequence

from rt_widgets.core.raters import Rater

BLOCK = 20


def draw(seed: int, purpose: str, *about: str) -> float:
    """A number in [0, 1) that depends on the arguments alone."""
    key = "\0".join((str(seed), purpose, *about)).encode()
    return int.from_bytes(hashlib.blake2b(key, digest_size=6).digest()) / 2**48


def shared_order(seed: int, batches: Mapping[str, int]) -> list[str]:
    """The order that everyone moves through. Items added later come later."""
    return sorted(batches, key=lambda item: (batches[item], draw(seed, "order", item)))


def own_order(seed: int, rater: Rater, shared: Sequence[str]) -> list[str]:
    """Reshuffled inside blocks: raters overlap early, yet no item always follows another."""
    return [
        item
        for start in range(0, len(shared), BLOCK)
        for item in sorted(
            shared[start : start + BLOCK], key=lambda i: draw(seed, "own", *rater, i)
        )
    ]


def side_order(seed: int, rater: Rater, item: str, names: Sequence[str]) -> list[str]:
    return sorted(names, reverse=draw(seed, "side", *rater, item) < 0.5)
