"""What goes wrong while rules run. The machine adds the place before anyone sees it."""


class Fault(Exception):
    def __init__(self, title: str, hint: str = "") -> None:
        super().__init__(title)
        self.title, self.hint = title, hint


class NotInBattle(Fault):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is not in the battle")
        self.name = name
