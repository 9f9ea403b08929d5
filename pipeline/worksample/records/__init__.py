"""The nouns, as frozen pydantic models. No I/O."""
