"""What answers an agent's tool calls."""
