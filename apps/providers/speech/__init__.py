"""Speech recognition on this computer, with faster-whisper (the extra `speech`)."""
