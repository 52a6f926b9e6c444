import io
import random
import zipfile
from contextlib import suppress
from datetime import date

import pytest
from openpyxl import Workbook

from apps.core.errors import AppError
from apps.invitations.guests.sheets import tables_in
from tests.support.invitations import workbook


def read(content):
    return {table.sheet: table.rows for table in tables_in(io.BytesIO(content))}


def with_cells(**cells):
    book = Workbook()
    for address, value in cells.items():
        book.active[address] = value
    book.create_sheet("Secret").sheet_state = "hidden"
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_cells_keep_their_place_and_read_as_they_were_typed():
    content = with_cells(B2=" Ana ", C2=5512345678, B4="#REF!", C4=date(2027, 5, 1), D4=0)
    rows = [[], ["", "Ana", "5512345678", ""], [], ["", "#REF!", "2027-05-01", "0"]]
    assert read(content) == {"Sheet": rows}


def test_a_stray_cell_far_to_the_right_is_ignored():
    assert read(with_cells(A1="Nombre", A200="Ana", XFD1="x"))["Sheet"][-1][0] == "Ana"


def test_cells_in_opposite_corners_are_refused_with_the_cause():
    with pytest.raises(AppError, match="very far below"):
        read(with_cells(A1="Nombre", XFD1048576="x"))


@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_workbook_is_read_or_refused(seed):
    chance, damaged = random.Random(seed), io.BytesIO()
    source = zipfile.ZipFile(io.BytesIO(workbook(Lista=[("Nombre", "Pases"), ("Ana", 2)])))
    target = chance.choice(
        [name for name in source.namelist() if "workbook" in name or "sheet" in name]
    )
    with zipfile.ZipFile(damaged, "w") as copy:
        for name in source.namelist():
            part = bytearray(source.read(name))
            if name == target:
                at = chance.randrange(len(part))
                part[at : at + chance.choice([1, 40, 4000])] = chance.randbytes(2)
            copy.writestr(name, bytes(part))
    with suppress(AppError):
        assert len(read(damaged.getvalue())) <= 1
