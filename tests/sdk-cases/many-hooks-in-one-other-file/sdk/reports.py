class Report:
    room: str


class OpenedReport:
    room: str


class ClosedReport:
    room: str


class LockedReport:
    room: str


class UnlockedReport:
    room: str


class JammedReport:
    room: str


class ForcedReport:
    room: str
