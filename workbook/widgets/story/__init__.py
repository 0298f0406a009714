"""Running a story at the table: its scenes, people, clocks and clues."""
