"""The model on this computer: its file, its download and its server."""
