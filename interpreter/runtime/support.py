# SHIM
from .checks import fit

__all__ = ["fit"]
