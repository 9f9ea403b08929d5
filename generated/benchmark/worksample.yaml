per_level: 5
