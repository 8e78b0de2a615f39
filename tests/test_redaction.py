import pytest

import rt_widgets as rt
from rt_widgets.core.redaction import Redactor
from tests.helpers import PICK, pair, rubric

PRIVATE = {
    "email": ["jo.o'neil+x@mail.example.org"],
    "phone number": ["(202) 555-0143", "202.555.0143", "+44 20 7946 0958", "555-0143"],
    "card number": ["4111 1111 1111 1111", "4111111111111111", "3782-822463-10005"],
    "id number": ["078-05-1120", "QQ 12 34 56 C", "GB82 WEST 1234 5698 7654 32"],
    "address": ["12 Old Mill Road", "221B Baker Street, apt 4", "9 elm street", "PO Box 12"],
}


@pytest.mark.parametrize(("kind", "text"), [(k, t) for k, texts in PRIVATE.items() for t in texts])
def test_what_is_masked(kind, text):
    redact = Redactor()
    assert redact(f"Use {text}, please.") == f"Use [{kind.upper()}], please."
    assert redact.masked == {kind: 1}


@pytest.mark.parametrize(
    "text",
    [
        "From 1990-2010",
        "On 2024-05-17",
        "Pi is 3.1415926535",
        "$1,250,000",
        "2 ways to go",
        "@team",
    ],
)
def test_what_is_left(text):
    assert Redactor()(text) == text


@pytest.mark.parametrize("format", ["labels", "consensus", "trl", "openai_dpo", "hh"])
def test_an_export_masks_and_says_so(format, folder, tmp_path):
    note = {"name": "note", "type": "text"}
    study = rt.Study(folder, [pair("p", a="Write to jo@example.org")], rubric(PICK, note))
    study.submit("ana", "p", {"pick": "first", "note": "It gives jo@example.org away"})
    options = {"include_text": True} if format in ("labels", "consensus") else {}
    with pytest.warns(rt.StudyWarning, match=r"Masked: email: \d.*It misses names"):
        done = study.export(format, tmp_path / "out.jsonl", redact=True, **options)
    assert "[EMAIL]" in done.path.read_text()
    assert "example.org" not in done.path.read_text()
