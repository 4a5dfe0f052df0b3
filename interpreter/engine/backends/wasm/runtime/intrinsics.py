"""The instructions that the runtime is built from. `{address}` is the first argument, as one."""

from collections.abc import Callable
from typing import NoReturn, TypeVar

F = TypeVar("F", bound=Callable[..., object])

INLINED: set[Callable[..., object]] = set()
INSTRUCTIONS: dict[Callable[..., object], str] = {}


def inline(routine: F) -> F:
    """Has it written out wherever it is called, which wasmtime would not do."""
    INLINED.add(routine)
    return routine


def _instruction(template: str) -> Callable[[F], F]:
    def register(routine: F) -> F:
        INSTRUCTIONS[routine] = template
        return routine

    return register


def _statement(template: str) -> Callable[[F], F]:
    return _instruction(f"(block (result i64) {template} (i64.const 0))")


@_instruction("(i64.load {address})")
def load(address: int) -> int:
    raise NotImplementedError


@_instruction("(i64.load32_u {address})")
def load_half(address: int) -> int:
    raise NotImplementedError


@_statement("(i64.store {address} {1})")
def store(address: int, value: int) -> None:
    raise NotImplementedError


@_statement("(i64.store32 {address} {1})")
def store_half(address: int, value: int) -> None:
    raise NotImplementedError


@_statement("(memory.copy (i32.wrap_i64 {0}) (i32.wrap_i64 {1}) (i32.wrap_i64 {2}))")
def copy_bytes(target: int, source: int, size: int) -> None:
    raise NotImplementedError


@_statement("(v128.store {address} (v128.load (i32.wrap_i64 {1})))")
def copy_two_words(target: int, source: int) -> None:
    raise NotImplementedError


@_statement("(memory.fill (i32.wrap_i64 {0}) (i32.const 0) (i32.wrap_i64 {1}))")
def clear_bytes(target: int, size: int) -> None:
    raise NotImplementedError


@_instruction("(unreachable)")
def give_up() -> NoReturn:
    """Trap, and so leave this battle to Python."""
    raise NotImplementedError


@_instruction("(call_indirect (type $entry) {1} {2} (i32.wrap_i64 (i64.shr_u {0} (i64.const 32))))")
def enter(entry: int, piece: int, value: int) -> int:
    """Call a function of the rules, by the whole number that the game's tables have for it."""
    raise NotImplementedError


@_instruction("(call $ask_python {0} {1} {2})")
def ask_python(query: int, first: int, second: int) -> int:
    """The module's one import: see `host_calls`."""
    raise NotImplementedError


@_statement("(call $seed_twisters (i32.wrap_i64 {0}))")
def seed_twisters(key_length: int) -> None:
    raise NotImplementedError


@_statement("(call $use_twister (i32.wrap_i64 {0}))")
def use_twister(lane: int) -> None:
    raise NotImplementedError


@_statement("(call $draw_fractions (i32.wrap_i64 {0}))")
def draw_fractions(address: int) -> None:
    raise NotImplementedError


@_statement(
    "(f64.store {address} (f64.mul (f64.convert_i64_s (i64.shr_u {1} (i64.const 11)))"
    " (f64.const 0x1p-53)))"
)
def store_fraction(address: int, bits: int) -> None:
    """A float from 0 up to 1, made of the highest bits."""
    raise NotImplementedError


@_instruction("(i64.trunc_sat_f64_s (f64.mul (f64.load {address}) (f64.convert_i64_s {1})))")
def fraction_of(address: int, number: int) -> int:
    """The float at this address times the number, rounded down."""
    raise NotImplementedError


@_instruction("(i64.ctz {0})")
def trailing_zeros(number: int) -> int:
    raise NotImplementedError


@_instruction("(i64.trunc_sat_f64_s (f64.sqrt (f64.convert_i64_s {0})))")
def square_root(number: int) -> int:
    """Rounded down."""
    raise NotImplementedError


@_instruction("(i64.extend_i32_u (i32.ne (global.get $word) (global.get $stream)))")
def has_drawn() -> int:
    """Whether the twister in use has given a number."""
    raise NotImplementedError
