"""One offline HTML file about a study."""

import base64
from datetime import UTC, datetime
from pathlib import Path

import jinja2
import pandas as pd

from rt_widgets import plot
from rt_widgets.core.errors import StudyError
from rt_widgets.core.view import StudyView
from rt_widgets.plot._canvas import Figure, to_svg
from rt_widgets.report.facts import Facts
from rt_widgets.report.judges import JudgeFacts
from rt_widgets.report.methods import methods
from rt_widgets.store import files

MOST_LISTED = 100


def write_report(
    study: StudyView, root: Path, path: Path, include_text: bool, problems: list[str]
) -> Path:
    if path.suffix.lower() not in (".html", ".htm"):
        raise StudyError(f"A report is an HTML file, and {path.name!r} is not. End it in .html.")
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("rt_widgets.report", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"figure": _figure, "image": _image}
    facts = Facts(study)
    paragraph, works = methods(facts)
    html = environment.get_template("report.html").render(
        facts=facts,
        judges=JudgeFacts(study, root),
        study=study,
        rubric=study._rubric,
        plan=study._plan,
        plot=plot,
        paragraph=paragraph,
        works=works,
        include_text=include_text,
        problems=problems,
        most=MOST_LISTED,
        today=datetime.now(UTC).date().isoformat(),
    )
    try:
        files.write(path, html.encode())
    except OSError as error:
        raise StudyError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
    return path


def _figure(number: float, style: str = ".2f") -> str:
    return "–" if pd.isna(number) else format(number, style)


def _image(chart: Figure) -> str:
    """As an image, an SVG can run nothing and load nothing."""
    return "data:image/svg+xml;base64," + base64.b64encode(to_svg(chart).encode()).decode()
