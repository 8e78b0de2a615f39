import ast
import subprocess
import sys

import pytest

import rt_widgets as rt
from tests.helpers import ROOT, refused, snapshot

LAYERS = [
    {"cli"},
    {"__init__"},
    {"examples", "attacks"},
    {"study"},
    {"widgets"},
    {"report", "export"},
    {"plot"},
    {"attack"},
    {"judging"},
    {"workflow"},
    {"analysis"},
    {"formats"},
    {"store", "chat"},
    {"core"},
]


def imports():
    for path in (ROOT / "rt_widgets").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for alias in node.names:
                    yield path.relative_to(ROOT / "rt_widgets"), (prefix + alias.name).split(".")


def test_imports_point_down():
    depth = {name: n for n, layer in enumerate(LAYERS) for name in layer}
    upward = [
        (path, name)
        for path, name in imports()
        if name[0] == "rt_widgets" and depth[name[1]] < depth[path.parts[0].removesuffix(".py")]
    ]
    assert upward == []


def test_one_module_imports_the_gpl_library():
    assert [path.name for path, name in imports() if name[0] == "krippendorff"] == ["alpha.py"]


def test_importing_leaves_the_slow_libraries_alone():
    code = "import sys; from rt_widgets import Study; print({'altair', 'openai'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_public_name_can_be_found_and_no_other():
    assert dir(rt) == sorted(rt.__all__)
    assert [getattr(rt, name).__name__.rpartition(".")[2] for name in rt.__all__] == rt.__all__
    assert not hasattr(rt, "Studdy")


def test_examples_are_repeatable_and_marked_simulated(folder, tmp_path):
    assert (len(rt.example("dialogues")), len(rt.example("pairs"))) == (40, 30)
    labels = rt.example("harm_study", folder).labels()
    before = snapshot(folder)
    rt.example("harm_study", folder)
    assert snapshot(folder) == before
    assert set(labels["kind"]) <= {"simulated", "gold"}
    assert rt.example("harm_study", tmp_path / "again").labels()["value"].equals(labels["value"])
    with pytest.raises(rt.StudyError, match="Did you mean 'pairs'"):
        rt.example("pair")


def test_an_example_never_joins_a_real_study(study, folder):
    with refused(folder, "real study"):
        rt.example("harm_study", folder)
