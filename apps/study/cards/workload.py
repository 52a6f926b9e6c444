"""Whether a file is light enough to read inside a request, judged without reading its cards."""

import io
from typing import IO

from apps.core.limits import KB
from apps.study.cards.importing import is_package, table_bytes

# Each is about a third of a second of CPU.
MAX_ROWS = 5000
MAX_COLLECTION_BYTES = 512 * KB  # unpacked: 500 notes with ten reviews each
MAX_MEDIA_FILES = 100
MAX_MASKS = 10  # of Image Occlusion, for which a picture is painted


def is_light(file: IO[bytes]) -> bool:
    return _is_light_package(file) if is_package(file) else _rows_in(table_bytes(file)) <= MAX_ROWS


def _rows_in(table: bytes) -> int:
    """How many plain rows would cost as much. Each gap may become a card, and HTML is parsed."""
    lines = max(table.count(b"\n"), table.count(b"\r"))
    return lines + table.count(b"::") + table.count(b"<") // 20 + len(table) // 500


def _is_light_package(file: IO[bytes]) -> bool:
    from apps.study.anki import occlusion
    from apps.study.anki.archive import Archive, refusing_damage

    collection = io.BytesIO()
    with refusing_damage():
        archive = Archive(file)
        return (
            archive.file_count <= MAX_MEDIA_FILES
            and archive.unpack_collection(collection, MAX_COLLECTION_BYTES)
            and collection.getvalue().count(occlusion.MARK.encode()) <= MAX_MASKS
        )
