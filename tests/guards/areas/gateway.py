from apps.generations.models import Generation
from apps.jobs.models import Job
from tests.guards.access import Access, under

ROUTES = {
    Access.SIGNED_IN: [
        "/welcome",
        "/jobs",
        *under("/settings", "/usage /models /models/choice"),
        *under("/settings/models/{provider}", "/save /test /remove-key"),
        *under("/api", "/providers /jobs"),
        *under("/api/providers/{provider}", "~ /key /test /connect"),
        *under("/api/ai-generation", "/quota /history /stats"),
    ],
    Access.OWNED: [
        "/api/ai-generation/history/{generation}",
        *under("/jobs/{job}", "~ /progress /cancel /retry"),
        *under("/api/jobs/{job}", "~ /cancel /retry"),
    ],
    Access.SUPERUSER: [
        *under("/settings/models", "/local/download /{provider}/address /{provider}/price"),
        *under("/api/providers", "/local/download /{provider}/address /{provider}/price"),
        "/api/providers/compatible/models",
    ],
}


def build(world, ids):
    user = world.owner.user
    return {
        "provider": "openai",
        "job": Job.objects.of(user).filter(parent=None).earliest("pk").pk,
        "generation": Generation.objects.filter(user=user).latest("pk").pk,
    }
