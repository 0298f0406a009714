"""The programs: the basic rolls, logic conflicts, Repair, and each model’s special program."""
