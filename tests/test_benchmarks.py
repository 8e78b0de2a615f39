from benchmarks.__main__ import NAMES
from benchmarks.table import PAGE, Result, rewrite


def is_a_saving_result(line):
    return line.startswith("| `saving`") and line.count("|") == 7  # Its method has fewer cells.


def test_a_run_rewrites_its_own_rows_and_says_what_it_missed(tmp_path):
    page, before = tmp_path / "page.md", PAGE.read_text("utf-8")
    page.write_text(before, "utf-8")
    results = [Result("Slow", 1500, "them", 1000, 1.3), Result("Quick", 5, "them", 20, 1 / 3)]
    rewrite("saving", results, NAMES, page)
    lines = page.read_text("utf-8").splitlines()
    assert [line for line in lines if is_a_saving_result(line)] == [
        "| `saving` | Slow | 1,500 ms | them: 1,000 ms | 1.50 | 1.3: **missed** |",
        "| `saving` | Quick | 5.0 ms | them: 20.0 ms | 0.25 | 0.333 |",
    ]
    assert [line for line in lines if not is_a_saving_result(line)] == [
        line for line in before.splitlines() if not is_a_saving_result(line)
    ]
