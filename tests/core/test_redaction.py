import pytest

from app.core.redaction import NameRedactor


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Ann Lee", "ANN LEE's headset, ann_lee_2.csv, AnnLee.wav", "X's headset, X_2.csv, X.wav"),
        ("Ann Lee", "Ann called it; Lee, Ann; Annex; the lee side", "X called it; X, X; Annex; the lee side"),
        ("Ann Tan", "Ann Tan, Ben Tan, and Tan", "X, Ben Tan, and Tan"),
        ("Ben", "Ben and Ben Tan", "X and Ben Tan"),
        (
            "Trainee A",
            "Trainee A gave the trainee a hint. Trainee B too",
            "X gave the trainee a hint. Trainee B too",
        ),
        ("Will", "Will will call", "X will call"),
        ("김민준", "김민준이 말했다", "X이 말했다"),
        ("Ann Lee", "请Ann Lee检查", "请X检查"),
        ("A. (B)", "A. (B) flew", "X flew"),
    ],
)
def test_a_name_is_replaced_and_other_text_is_kept(name, text, expected):
    assert NameRedactor([name], "X", ["Ben Tan"], match_words=True).redact_text(text) == expected
