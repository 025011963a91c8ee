from pathlib import Path

import openpyxl
import pytest


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file, byte for byte, in a scratch folder that is also the current one."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def write_workbook(write):
    def write_workbook(name, **sheets):
        workbook = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = workbook.create_sheet(title)
            for row in rows:
                sheet.append(row)
        workbook.save(name)
        return Path(name)

    return write_workbook
