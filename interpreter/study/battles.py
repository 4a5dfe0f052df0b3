# SHIM: for benchmarks/studies.py, until it uses simulator.Simulator.
from .engine import Failure, Fought
from .position import Position
from .refight import check_opening
from .simulator import Simulator


class Arena(Simulator):
    def __init__(self, position: Position) -> None:
        check_opening(position)
        super().__init__(position)

    def run(self, seed: int, numbers: range, detailed: bool) -> Fought | Failure:
        return super().run(seed, numbers, detailed)
