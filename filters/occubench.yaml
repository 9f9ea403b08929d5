# As OccuBench selects: on top of the default verdicts, one level for each scenario.

# The level that the pool passes least often leaves the most room to tell agents apart.
hardest_level_only: true
