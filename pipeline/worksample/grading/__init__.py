"""From an episode to a verdict, a diagnosis and metrics."""
