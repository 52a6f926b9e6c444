from typing import Any

from django.core.files.storage import FileSystemStorage

from apps.core import disk


class DiskStorage(FileSystemStorage):
    """Stores a file whole or not at all, and never in the disk's reserve."""

    def _save(self, name: str, content: Any) -> str:
        disk.require_space(content.size, str(self.location))
        try:
            return super()._save(name, content)  # type: ignore[misc]
        except Exception as error:
            self.delete(name)
            if disk.is_full_error(error):
                raise disk.DiskFull from error
            raise
