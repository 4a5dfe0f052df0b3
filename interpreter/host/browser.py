"""What fights a study's battles in a browser, where there are no threads and no processes."""

from ..analysis.simulation.engine import Engine, EngineName
from ..analysis.simulation.native import Unthreaded
from ..analysis.simulation.simulator import InProcess
from ..engine.backends.wasm.in_browser import lent
from pennon.grammar.diagnostics import Code, problem

# It serves every study, so that each finds the answers that its simulators have remembered.
_NATIVE = Unthreaded()


def browser_engine(choice: EngineName | None) -> Engine:
    if choice is EngineName.PYTHON:
        return InProcess()
    try:
        lent()
    except ImportError:
        if choice is EngineName.NATIVE:
            title = "the native engine cannot run here: this browser's WebAssembly has no SIMD"
            raise problem(Code.NO_NATIVE_ENGINE, title) from None
        return InProcess()
    return _NATIVE
