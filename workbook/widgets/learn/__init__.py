"""The course: lessons, the mission, drills and handouts."""
