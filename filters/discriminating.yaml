# Keeps the tasks that say most about agents like the pool's, and give the most signal in training.

# An episode is most informative at a pass rate of one half, and within this band at least 84% as informative.
min_pass_rate: 0.3
max_pass_rate: 0.7
