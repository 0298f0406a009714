"""Playing an adventure: setting its scenes, its people, its checks, its clocks and what they bring about."""
