class Middleware:
    def before_wash(self) -> None:
        return None

    def after_wash(self) -> None:
        return None

    def before_dry(self) -> None:
        return None


class Counter(Middleware):
    def before_wash(self) -> None:
        self.started += 1

    def after_dry(self) -> None:
        self.ended += 1
