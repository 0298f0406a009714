"""The Workshop's widgets. Each does one job on the open robot, and they are linked by its id."""
