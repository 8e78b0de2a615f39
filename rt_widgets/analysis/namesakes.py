"""What to call a rater whose answers came with the items: `ana (source)`.

Statistics mark only those who would otherwise be pooled with a namesake, since a rater's name is
an argument there. Audits and the report are for reading, and mark them all.
"""

import pandas as pd

_MARK = " (source)"


def from_source(name: str) -> str:
    return name.removesuffix(_MARK) + _MARK


def source_namesakes(rows: pd.DataFrame) -> pd.Series:
    """Which rows came with the items, under a name that rows of another stage have too."""
    names, brought = rows["rater"], rows["stage"] == "source"
    return brought & names.isin(names[~brought].unique())
