from apps.invitations.choices import Section
from apps.invitations.models import Event
from tests.guards.access import Access, under
from tests.guards.inputs import picture

EVENT_FILES = "/card.pdf /preview.jpg /event.ics /qr.png"
ROUTES = {
    Access.LINK: [
        *under("/i/{household_code}", f"~ /photos/{{photo}} {EVENT_FILES}"),
    ],
    Access.SIGNED_IN: [
        "/events",
        "/events/new",
        "/api/events",
        *under("/api/ai-generation", "/describe /generate /generate-from-design /modify"),
    ],
    Access.OWNED: [
        "/events/new/{description}",
        "/events/check-in/{household_code}",
        *under(
            "/events/{event}",
            f"""~ /details /delete /photos /photos/{{photo}} /words /design /colours /preview
            /versions /versions/{{number}} /publish /review /share /guests /guests/import
            /guests/export /guests/questions /guests/tables /guests/door {EVENT_FILES}""",
        ),
        *under("/events/{event}/guests/{household}", f"~ /sent {EVENT_FILES}"),
        *under(
            "/api/events/{event}",
            f"""~ /invitation /publish /photos /photos/{{photo}} /versions
            /guests /guests/import /guests/export /guests/totals /guests/answers {EVENT_FILES}""",
        ),
        *under("/api/events/{event}/versions/{number}", "~ /compare/{number} /restore"),
        *under(
            "/api/events/{event}/guests/{household}", f"~ /renew-link /sent /check-in {EVENT_FILES}"
        ),
    ],
}


def build(world, ids):
    text = world.text
    line = {"name": text, "note": text}
    event = world.make(
        "/api/events",
        type="xv",
        starts_at="2150-06-12T17:00:00Z",
        sections=Section.values,
        places=[{"name": text, "address": text}],
        itinerary=[{"time": "17:00", "title": text}],
        sponsors=[{"role": text, "names": text}],
        hotels=[line],
        questions=[{"label": text, "kind": "per_person", "options": [text, "B"]}],
        registries=[line],
        **dict.fromkeys(["name", "description", "story_notes", "faq_notes"], text),
        **dict.fromkeys(["dress_code", "share_message"], text),
    )["id"]
    home = f"/api/events/{event}"
    world.make("/api/ai-generation/generate", event_id=event, prompt=text)
    photo = world.make(f"{home}/photos", file=("a.png", picture()), use="gallery")["id"]
    world.make(f"{home}/guests", name=text, passes=2)
    world.make(f"{home}/publish")
    household = Event.objects.get(pk=event).households.get()
    world.owner.send("POST", f"/i/{household.code}", data={"attending": 1, "message": text})
    described = world.make("/api/ai-generation/describe", event_id=event, description=text)
    return {
        "description": described["job_id"],
        "event": event,
        "photo": photo,
        "household": household.pk,
        "household_code": household.code,
    }
