"""How an action says no. A refused action has changed nothing."""


class Refused(Exception):
    """The message names the cause in words fit to show; `code` names it for programs."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
