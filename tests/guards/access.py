from enum import Enum


class Access(Enum):
    PUBLIC = "anyone"
    LINK = "whoever has the secret link"
    SIGNED_IN = "any user, who sees only what is theirs"
    OWNED = "the owner of the object"
    CLASS = "the teachers of the class, and the owners of its organization"
    ASSIGNMENT = "the teachers and pupils of the assignment"
    CONTACT = "a safeguarding contact"
    ORGANIZATION = "an owner of an organization, who sees only that one"
    ORGANIZATIONS_OBJECT = "an owner of the organization that has the object"
    STAFF = "staff"
    SUPERUSER = "superusers"
    METRICS = "whoever has the metrics token"


def under(start, endings):
    """`~` among the endings is the start itself."""
    return [start + ending.removeprefix("~") for ending in endings.split()]
