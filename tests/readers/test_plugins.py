"""Plug-in discovery."""

import pytest

from app.core.discovery import load_plugins
from app.readers.read import FormatReader


def test_incomplete_plugin_is_rejected_by_name(tmp_path, monkeypatch):
    package = tmp_path / "incomplete_formats"
    package.mkdir()
    (package / "__init__.py").touch()
    (package / "no_reader.py").write_text("FORMAT = None")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(TypeError, match=r"incomplete_formats\.no_reader does not implement FormatReader"):
        load_plugins("incomplete_formats", FormatReader)
