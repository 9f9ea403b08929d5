"""Agents, the episode loop and the measurement of difficulty."""
