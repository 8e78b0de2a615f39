"""The `rt-widgets` command."""

import sys
import warnings
from collections.abc import Sequence

from rt_widgets.cli.arguments import parser
from rt_widgets.cli.terminal import complain
from rt_widgets.core.errors import StudyError, StudyWarning


def main(arguments: Sequence[str] | None = None) -> int:
    """Exits with 0 on success, 1 on an error or a failed check, and 2 on wrong usage."""
    options = vars(parser().parse_args(sys.argv[1:] or ["-h"] if arguments is None else arguments))
    command, told = options.pop("command"), set()

    def show(message: Warning | str, *_: object, **__: object) -> None:
        if str(message) not in told:
            told.add(str(message))
            complain(f"Warning: {message}")

    with warnings.catch_warnings():
        warnings.simplefilter("always", StudyWarning)
        warnings.showwarning = show
        try:
            return command(**options) or 0
        except (StudyError, OSError) as error:
            complain(f"Error: {error}")
            return 1
        except KeyboardInterrupt:
            return 130
