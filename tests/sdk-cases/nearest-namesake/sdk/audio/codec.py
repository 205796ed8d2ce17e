class ErrorEvent:
    code: int
