"""The one grammar of dates, for capture and search alike."""
