"""What can go wrong, sorted by what the user should do about it."""


class WorksampleError(Exception):
    """An expected problem. Its message says what happened, where, and what to do."""


class InputError(WorksampleError):
    """Bad usage or input: nothing goes on until the user changes something."""


class Paused(WorksampleError):
    """Work that waits for batch results or more budget. It stops only its own branch."""


class Fault(WorksampleError):
    """Something failed that says nothing about the task or the agent. Never a score; retried on resume."""


class ModelError(Fault):
    """A model gave no usable reply."""


class ContextOverflow(ModelError):
    """The request is longer than the model can read."""


class CodeError(Fault):
    """Drafted code crashed, hung or ran out of memory. The message starts with its file and line."""
