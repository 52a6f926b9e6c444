class Unreadable(Exception):
    """A sandboxed reader refuses a file. `cause` is a code that its caller puts into words."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause
