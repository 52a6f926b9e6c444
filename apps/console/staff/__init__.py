"""The staff admin's front page and frame. Each app has its own lists in `admin.py`."""
