class Record:
    pass


class AuditEvent(Record):
    pass


def lend(bus, book):
    bus.fire("borrowed", book)


def extend(bus, book):
    bus.fire("renewed", book)
