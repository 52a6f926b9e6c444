"""Responses that the browser saves as a file."""

import csv
import io
from collections.abc import Iterable

from django.http import FileResponse, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from apps.core import disk
from apps.core.quoting import spreadsheet_cell


def file_name(title: str, extension: str) -> str:
    return f"{slugify(title)[:80] or 'peldano'}.{extension}"


def download(content: str | bytes, name: str, content_type: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


def csv_download(rows: Iterable[Iterable[object]], name: str) -> FileResponse:
    """A CSV file that is safe in a spreadsheet, written through disk so that it may be long."""
    file = disk.temporary_file()  # the response closes it
    text = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
    csv.writer(text).writerows(map(spreadsheet_cell, row) for row in rows)
    text.flush()
    text.detach().seek(0)
    return FileResponse(file, as_attachment=True, filename=name, content_type="text/csv")
