"""Who is in a class: members, the class link, rosters and help with signing in."""
