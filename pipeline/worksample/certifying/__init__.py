"""Proof that a task is valid, solvable and checked neither too loosely nor too strictly."""
