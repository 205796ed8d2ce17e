class DoorOpenedRequest:
    place: str


class DoorClosedRequest:
    place: str
