"""Separates a model's answer from the reasoning before it."""

import re


def without_thinking(text: str) -> str:
    """What follows the last `</think>`. Nothing, if the model was still thinking."""
    answer = re.split("</think>", text, flags=re.IGNORECASE)[-1]
    return "" if "<think>" in answer.lower() else answer.strip()
