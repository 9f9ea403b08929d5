per_level: 5
notes:
  - >-
    A frontier model, through batch files, drafted every blueprint from the model-written manuals above. No reply was
    edited. Of 24 blueprints, 20 were accepted at first pass and the other 4 after one round of repair.
  - >-
    A frontier model, playing blind through worksample play, passed 24 of 24 tasks (100%): one of level 3 from each
    blueprint, with no injected faults. It saw only the instruction and the tools. That model also drafted
    the tasks. Expect them to tell weaker models apart, but not the strongest.
  - >-
    The simulated pool (builtin/novice, builtin/junior and builtin/senior) has its own pass rates, under Difficulty.
    It chose which tasks were kept; the frontier model had no part in that.
