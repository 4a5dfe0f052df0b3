"""What the rules' WebAssembly calls on. `runtime_compiler` compiles it: it never runs as Python.

It keeps to a small part of the language: functions of `int`s, constants, `if`, `while` and
`for ... in range`. An `int` is 64 bits and wraps. `//` and `%` round towards zero, and `and` and
`or` give only 0 or 1. A function that is `@inline` has at most one `return`, at its end.
"""
