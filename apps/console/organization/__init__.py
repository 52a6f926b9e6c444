"""What an owner does for their organization: members, invites and the daily cap."""
