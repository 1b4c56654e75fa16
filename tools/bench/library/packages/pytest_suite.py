"""Runs a suite with fixtures, parameters and failing assertions, which pytest rewrites and explains."""

import contextlib
import io
import re
import sys
import tempfile
import zlib
from pathlib import Path

import pytest

TESTS = """
import pytest

@pytest.fixture
def basket():
    items = {"apple": 3, "pear": 5}
    yield items
    items.clear()

@pytest.mark.parametrize("count", range(30))
def test_total(basket, count):
    basket["plum"] = count
    assert sum(basket.values()) == 8 + count

class TestReports:
    def test_lists_differ(self):
        assert [n * n for n in range(5)] == [0, 1, 4, 9, 15]

    def test_dicts_differ(self, basket):
        assert basket == {"apple": 3, "pear": 6}

    def test_raises(self, basket):
        with pytest.raises(KeyError, match="fig"):
            basket["fig"]

    def test_output(self, capsys, monkeypatch):
        monkeypatch.setattr("string.digits", "01")
        print(__import__("string").digits)
        assert capsys.readouterr().out == "01\\n" and 0.1 + 0.2 == pytest.approx(0.3)

    @pytest.mark.xfail(reason="known")
    def test_expected_failure(self):
        assert "left".upper() in "RIGHT"
"""


def main() -> None:
    report = io.StringIO()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), contextlib.redirect_stdout(report):
        for number in range(8):
            sys.modules.pop(f"test_shop{number}", None)
            Path(f"test_shop{number}.py").write_text(TESTS)
        status = pytest.main(["-q", "-p", "no:cacheprovider", "--color=no"])
    text = re.sub(r"0x[0-9a-f]+| in [\d.]+s.*", "", report.getvalue())
    assert "At index 4 diff: 16 != 15" in text
    print(int(status), text.splitlines()[-1], zlib.crc32(text.encode()))


if __name__ == "__main__":
    main()
