from collections.abc import Iterator

from apps.accounts.models import User
from apps.materials.models import Material


def personal_data(user: User) -> Iterator[tuple[str, object]]:
    for material in Material.objects.of(user).select_related("document"):
        passages = list(material.passages.values("id", "page", "heading", "text"))
        about = {"title": material.title, "project_id": material.project_id, "passages": passages}
        yield f"materials/{material.pk}.json", about
        yield f"materials/{material.pk}.{material.document.kind}", material.file
