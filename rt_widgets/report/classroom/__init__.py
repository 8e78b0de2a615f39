"""From a class's hand-ins to one page for the room, and a private page for each student."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import jinja2

from rt_widgets.core.errors import StudyError
from rt_widgets.core.view import StudyView
from rt_widgets.report import _figure
from rt_widgets.report.classroom.feedback import Feedback
from rt_widgets.report.classroom.intake import Intake, take_in
from rt_widgets.report.classroom.picture import Picture, check_grouping
from rt_widgets.report.classroom.room import CROWD, Room
from rt_widgets.store import files
from rt_widgets.workflow.workspace import Workspace

Place = str | os.PathLike[str]


@dataclass(frozen=True, repr=False)
class ClassReport:
    picture: Path | None
    """None if nobody has answered anything."""
    pages: dict[str, Path]
    """By student."""
    refused: dict[str, str]
    """By file, why."""
    _intake: Intake

    def __repr__(self) -> str:
        lines = self._intake.lines()
        if self.picture is None:
            return "\n".join([*lines, "Nobody has answered anything, so no page was written."])
        return "\n".join(
            [
                *lines,
                f"To project: {self.picture}",
                f"Private pages, to send one each: {len(self.pages):,} in "
                f"{self.picture.with_name('students')}",
            ]
        )


def class_report(
    study: StudyView,
    workspace: Workspace,
    handins: Place | Iterable[Place],
    out: Place,
    by: str | None,
) -> ClassReport:
    check_grouping(study, by)
    folder = Path(out).expanduser()
    sources = [handins] if isinstance(handins, str | os.PathLike) else handins
    intake = take_in(workspace, [Path(one).expanduser() for one in sources], folder)
    with workspace.reading():
        room = Room(study, workspace)
        if not room.students:
            return ClassReport(None, {}, intake.refused, intake)
        templates = _templates(room)
        picture, pages = folder / "class.html", {}
        _write(picture, templates.get_template("class.html").render(picture=Picture(room, by)))
        for name, student in room.students.items():
            pages[name] = folder / "students" / f"{student.folder}.html"
            page = templates.get_template("student.html").render(feedback=Feedback(room, name))
            _write(pages[name], page)
    return ClassReport(picture, pages, intake.refused, intake)


def _templates(room: Room) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("rt_widgets.report.classroom", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"figure": _figure}
    environment.globals |= {"room": room, "crowd": CROWD}
    return environment


def _write(path: Path, html: str) -> None:
    try:
        files.write(path, html.encode())
    except OSError as error:
        raise StudyError(
            f"Cannot write {path}: {error.strerror}. The hand-ins are merged. Choose another place "
            "for the pages."
        ) from None
