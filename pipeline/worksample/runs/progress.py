"""How a command tells what it is doing."""


class Progress:
    """Says nothing. The command line has one that draws on the terminal."""

    def start(self, stage: str, total: int | None = None) -> None:
        """Begin a stage, such as "certify", of so many pieces."""

    def advance(self, stage: str) -> None:
        """One piece of the stage is done."""

    def note(self, text: str) -> None:
        """Something the user should know."""
