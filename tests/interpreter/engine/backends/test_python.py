"""The Python back end translates everything, and none of it is a user's text."""

import re

from pennon.interpreter.compiler.checker.check import check
from pennon.interpreter.compiler.lowering import functions
from pennon.interpreter.compiler.lowering.layout import layout_of
from pennon.interpreter.compiler.lowering.mode import Mode
from pennon.interpreter.compiler.lowering.primitives import Primitive
from pennon.interpreter.compiler.sources.layers import with_rules
from pennon.interpreter.engine.backends.python.linker import PythonBackend
from pennon.interpreter.engine.backends.python.templates import TEMPLATES
from pennon.interpreter.host.disk import DISK


def test_every_primitive_has_a_template():
    assert {*TEMPLATES, Primitive.MAKE_LIST} == set(Primitive)


def test_users_text_never_reaches_generated_code(write):
    rules = """
        kind sneaky:
            exec: one of __import__, os = os
        action eval(print: sneaky):
            print.exec = __import__
            say "'); boom('{print}"
    """
    program = check(with_rules(DISK, (), [write("odd.rules", rules)]))
    action = program.actions["eval"]
    for mode in Mode:
        backend = PythonBackend(layout_of(program), mode)
        wanted = (functions.Perform(action), functions.Body(action), functions.Setter("exec"))
        code = "".join(backend.compiled(it).translation.source for it in wanted)
        assert code.count("def ") == 3
        assert not re.search("boom|sneaky|exec|import|eval|print", code)
