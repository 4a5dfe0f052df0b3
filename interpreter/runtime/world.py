# SHIM
from .piece import check_name
from .state import Write

__all__ = ["Write", "check_name"]
