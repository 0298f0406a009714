"""What surrounds the lessons on a page: the learners, their progress, and the handouts."""
