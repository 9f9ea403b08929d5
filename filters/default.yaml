# Keeps the tasks that the pool both passes and fails, and those it passes only with the plan.
# Every other policy starts from this one and gives only what differs.

# Probing. A policy that leaves these four alone re-filters a dataset without a new episode.

# How often one agent may try one task, unaided and again with the plan. Probing stops at the first round
# that settles the verdict, so only tasks that are always passed or always failed use them all.
attempts: 4
# Further attempts on such a task, only by agents that have had the opposite result on its blueprint.
# They go where a streak is most likely to be luck.
second_look: 4
# Further attempts an agent once a task is kept. Rates are corrected without them; these narrow the intervals.
fresh_attempts: 0
# If this many first episodes on a blueprint's top level all pass, its other tasks are trivial by inference.
# A level passed 70% of the time gives such a streak 6% of the time. null probes every task.
trivial_after: 8

# Selection.

# The band of estimated pass rates to keep. The verdicts already drop what is always or never passed.
min_pass_rate: 0
max_pass_rate: 1
# Easier levels show where a weaker agent stops, so they stay.
hardest_level_only: false
# Tasks of one blueprint are alike. A cap stops a fertile one from outweighing the rest; null is no cap.
max_per_blueprint: null
# The share of blueprints that go, whole, to the split `train`. A benchmark needs none.
train_share: 0

# Near-duplicate blueprints. Similarity runs from 0, nothing shared, to 1, all of it. null allows them.

# Of the rules, and also of the instruction. Changing one word in thirty leaves about 0.8.
max_wording_similarity: 0.8
# Of the passages cited, and also of the tools' shapes, whatever they are called. Two scenarios from one
# chapter may well share half of either.
max_structure_similarity: 0.7

# Flags. They point at something to read, and reject nothing.

# Above this share, guessing the commonest decision is a strategy.
max_constant_share: 0.8
# How much more often a level may be passed than the one below. Fifteen episodes a level differ by 0.18 by chance.
max_level_rise: 0.3
# Flag a weak agent's win over a strong one if luck explains it less often than this. Most tasks get one attempt
# an agent, on which a stricter test could never fire.
min_upset_chance: 0.15
