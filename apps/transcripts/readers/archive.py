"""Finding the chat files in a zip, and in the zips inside it, without unpacking the media."""

import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import PurePosixPath
from typing import IO, Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from apps.core import disk
from apps.transcripts.readers import gemini, limits, refusals
from apps.transcripts.readers.formats import head_of

_CONVERSATIONS = re.compile(r"conversations(?:-\d+)?\.json")
_IGNORED = re.compile(r"\._.*|chat\.html|files_.*-files-\d+\.zip")
_ENCRYPTED = 0x1


class Member(NamedTuple):
    archive: ZipFile
    info: ZipInfo

    @property
    def name(self) -> str:
        return _path(self.info).name

    def open(self) -> IO[bytes]:
        if self.info.flag_bits & _ENCRYPTED:
            raise refusals.locked_zip()
        # Python unpacks the other methods a whole block at a time, however large that turns out.
        if self.info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadZipFile
        return self.archive.open(self.info)


def is_zip(file: IO[bytes]) -> bool:
    signature = file.read(4)
    file.seek(0)
    return signature in (b"PK\x03\x04", b"PK\x05\x06")


@contextmanager
def chat_files(file: IO[bytes], size: int) -> Iterator[list[Member]]:
    """Sizes are checked as the zip declares them: `zipfile` never unpacks more than that."""
    try:
        with ExitStack() as open_files:
            search = _Search(open_files, size)
            members = search.through(_open(file), outermost=True)
            if not members and search.met_deeper_zip:
                raise refusals.zips_too_deep()
            yield members
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError):
        raise refusals.bad_zip() from None


class _Search:
    def __init__(self, open_files: ExitStack, size: int) -> None:
        self.open_files = open_files
        self.met_deeper_zip = False
        self.text_left = limits.TEXT
        self.zips_left = limits.INNER_ZIPS
        # What may be unpacked just to look. A zip hardly shrinks inside another, unless a bomb.
        self.looking_left = size + limits.TEXT

    def through(self, archive: ZipFile, outermost: bool) -> list[Member]:
        found = []
        for info in sorted(archive.infolist(), key=lambda info: info.filename):
            member, path = Member(archive, info), _path(info)
            if "__macosx" in path.parts or _IGNORED.fullmatch(path.name):
                continue
            if path.suffix == ".zip" and outermost:
                found += self._through_inner(member)
            elif path.suffix == ".zip":
                self.met_deeper_zip = True
            elif _CONVERSATIONS.fullmatch(path.name) or self._is_gemini_activity(member):
                self.text_left -= info.file_size
                found.append(member)
            if self.text_left < 0:
                raise refusals.too_much_text()
        return found

    def _is_gemini_activity(self, member: Member) -> bool:
        """Its name is translated, and is the same for every Google product."""
        if not member.name.endswith((".json", ".html")):
            return False
        self._look_at(min(member.info.file_size, 2 * limits.BLOCK))
        with member.open() as file:
            return gemini.is_activity_file(head_of(file))

    def _through_inner(self, member: Member) -> list[Member]:
        self._look_at(member.info.file_size)
        with ExitStack() as opened, member.open() as packed:
            # A copy on disk, since each step back in a packed file unpacks it from its start.
            copy = opened.enter_context(disk.temporary_file())
            shutil.copyfileobj(packed, copy, limits.BLOCK)
            try:
                found = self.through(_open(copy), outermost=False)
            except BadZipFile:
                if "conversations" in member.name:
                    raise
                return []  # something that the learner once uploaded
            if found:
                self.zips_left -= 1
                self.open_files.push(opened.pop_all())
        if self.zips_left < 0:
            raise refusals.too_many_files()
        return found

    def _look_at(self, size: int) -> None:
        self.looking_left -= size
        if self.looking_left < 0:
            raise refusals.too_much_text()


class _Guarded:
    """`zipfile` reads the list of files in one piece, however long it is."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def read(self, size: int = -1) -> bytes:
        if size > limits.ZIP_DIRECTORY:
            raise refusals.too_many_files()
        return self._file.read(size)


def _open(file: IO[bytes]) -> ZipFile:
    try:
        archive = ZipFile(_Guarded(file))
    except ValueError:  # a name that is not in the encoding that it claims
        raise BadZipFile from None
    if any(not 0 <= info.header_offset <= limits.ZIP for info in archive.infolist()):
        raise BadZipFile
    return archive


def _path(info: ZipInfo) -> PurePosixPath:
    return PurePosixPath(info.filename.replace("\\", "/").lower())
