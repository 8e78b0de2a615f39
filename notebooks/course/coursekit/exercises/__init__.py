"""The exercises' checks. Each works out what is right, and gives a hint but never the answer."""

from coursekit.exercises import lesson1, lesson2, lesson3, lesson4
from coursekit.exercises.marking import NotTriedError, WrongError
from coursekit.notes import Note

CHECKS = {
    f"{lesson}.{number}": one
    for lesson, module in enumerate((lesson1, lesson2, lesson3, lesson4), start=1)
    for number, one in enumerate(module.CHECKS, start=1)
}


def check(exercise: str, answer: object, *data: object) -> Note:
    """Say whether `answer` is right for `data`. A wrong answer raises no error."""
    try:
        if answer is ... or answer is None:
            raise NotTriedError
        return Note(f"✓ {exercise}: right.", CHECKS[exercise](answer, *data), "good")
    except NotTriedError:
        return Note(f"○ {exercise}: not tried yet.", "Put your answer in place of the `...`.")
    except WrongError as hint:
        return Note(f"✗ {exercise}: not yet.", str(hint), "wait")
