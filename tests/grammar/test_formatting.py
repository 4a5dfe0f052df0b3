"""The standard layout, and that reaching it changes nothing else."""

import random
import textwrap
from pathlib import Path

import pytest

from pennon.grammar import formatting, nodes
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.formatting import formatted
from pennon.grammar.lexer import line_lexemes, parts
from pennon.grammar.parser import parse
from pennon.grammar.source import Source, Span
from pennon.grammar.text import clean, decode

ROOT = Path(__file__).resolve().parents[2]


def tidied(text):
    return formatted(clean(text, "mine.rules"))


def block(text):
    return textwrap.dedent(text).lstrip("\n")


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("a-b*- c", "a - b * -c"),
        ("a - - 1", "a - -1"),
        ("f ( a , b : 2 , )", "f(a, b: 2,)"),
        ("not(a)and(b)", "not (a) and (b)"),
        ("u . ranks [ 1 ] . count", "u.ranks[1].count"),
        ("[ 1,2 ] [ 1 ]", "[1, 2][1]"),
        ("( a ) [ 1 ]", "(a)[1]"),
        ("[x for x in[1]by-x]", "[x for x in [1] by -x]"),
        ("1 .. n+1", "1..n + 1"),
        ("roll  ( n ) d6+1d( n )+( a )d( b )", "roll (n)d6 + 1d(n) + (a)d(b)"),
        ('roll 1d6+1  as"a  b"', 'roll 1d6 + 1 as "a  b"'),
        ("roll (1d6)", "roll (1d6)"),
        ("roll(1d6)", "roll(1d6)"),
        ("a≤b×2 AND “c  #d”==e", "a ≤ b × 2 AND “c  #d” == e"),
        ('"{ a+b }"', '"{ a+b }"'),
    ],
)
def test_the_spaces_in_a_formula(typed, wanted):
    assert tidied(f"define x={typed}") == f"define x = {wanted}\n"


def test_a_table_lines_up_but_for_its_each_row():
    typed = """
        table t ( n )->a,b:
         - 3 - - 1->1,- 2
         1 / 2->+ 1,1d6+1

         # The rest
         2 .. 4 or 6->0,0
         7 +->0,0
         each doubling   ->+1,+1
    """
    wanted = """
        table t(n) -> a, b:
            -3--1     -> 1, -2
            1/2       -> +1, 1d6 + 1

            # The rest
            2..4 or 6 -> 0, 0
            7+        -> 0, 0
            each doubling -> +1, +1
    """
    assert tidied(block(typed)) == block(wanted)


def test_notes_line_up_by_paragraph_and_by_width_on_the_screen():
    typed = """
        kind a: # One
        \thp:number "Hits."# Two
        \t# Three
        \t士気:number=7 "Morale."
        \tplain:number=100000000000
        \tstate:one of steady,shaken,broken,routed,gone "Long."
        \tshow hp # Four

        \tx:text="x" "Alone."
    """
    wanted = """
        kind a:     # One
            hp: number          "Hits."  # Two
            # Three
            士気: number = 7    "Morale."
            plain: number = 100000000000
            state: one of steady, shaken, broken, routed, gone      "Long."
            show hp             # Four

            x: text = "x"   "Alone."
    """
    assert tidied(block(typed)) == block(wanted)


def test_lines_that_carry_on_and_comments_are_indented():
    typed = """

          # Above
        step s(a: number,
         b: number):
        # First
          if a and
           b:
                let c = [
        # One
          f(1,
          2),
        ]
                # Last of the inner block
          # Last of the outer block



        # Below
        example "e":
          s(1, 2)
                    rolled 3 + 4,- 1,[ 1,2 ]


    """
    wanted = """
        # Above
        step s(a: number,
                b: number):
            # First
            if a and
                    b:
                let c = [
                    # One
                    f(1,
                        2),
                ]
                # Last of the inner block
            # Last of the outer block



        # Below
        example "e":
            s(1, 2)
                rolled 3+4, -1, [1, 2]
    """
    assert tidied("\n" + block(typed)) == "\n" + block(wanted)


@pytest.mark.parametrize(("typed", "wanted"), [("", ""), ("\n \n", ""), ("  #a", "#a\n")])
def test_a_file_with_no_rules(typed, wanted):
    assert tidied(typed) == wanted


@pytest.mark.parametrize(
    ("faulty", "cause"),
    [
        ("define x = 1 - 2  # Why\n", "what this means"),
        ("define x = 1 + 2  # Why\ndefine y = 1\n", "what this means"),
        ("define x = 1 + 2\n", "a comment"),
        ("define x = 1 +  # Why\n", "if this were formatted"),
    ],
)
def test_a_fault_in_the_layout_is_caught(monkeypatch, faulty, cause):
    monkeypatch.setattr(formatting, "_laid_out", lambda source: faulty)
    with pytest.raises(PennonError, match=cause):
        tidied("define x = 1+2  # Why\n")


def test_a_line_is_not_spaced_out_past_the_limit():
    with pytest.raises(PennonError, match=r"mine.rules:2: if this were formatted, .* past the"):
        tidied("\ndefine x = [" + "1," * 9000 + "]")


# Every construct that the language's tests and the shipped games use, typed carelessly


def shape(item):
    if isinstance(item, nodes.Node):
        return type(item), {name: shape(value) for name, value in vars(item).items()}
    if isinstance(item, Span):
        return "somewhere"
    return [shape(it) for it in item] if isinstance(item, tuple) else item


def tree_of(text):
    file = parse(Source("mine.rules", text))
    return None if file.errors else shape((file.header, *file.declarations))


def split_lines(text):
    """Each line as its indent, its tokens, and its comment."""
    source = Source("mine.rules", text)
    for number, line in enumerate(source.lines, 1):
        span = source.whole_line(number)
        lexemes = line_lexemes(span)
        comment = text[lexemes[-1].end if lexemes else span.start : span.end].strip()
        yield len(line) - len(line.lstrip()), lexemes, comment


def comments_of(text):
    return [(at, comment) for at, (_, _, comment) in enumerate(split_lines(text)) if comment]


def scrambled(text, dice, add_lines):
    unit = dice.choice([" ", "  ", "\t"])
    typed, brackets = "", 0
    for indent, lexemes, comment in split_lines(text):
        if add_lines and dice.random() < 0.2:
            typed += unit * dice.randrange(12) + dice.choice(["", '# "é (', "#"]) + "\n"
        typed += unit * indent
        for at, it in enumerate(lexemes):
            brackets += (it.text in ("(", "[")) - (it.text in (")", "]"))
            typed += text[it.start : it.end]
            following = lexemes[at + 1 : at + 2]
            touches = following and following[0].start == it.end
            if it.sort != "SIGN" and touches and following[0].text == "(":
                continue  # `roll(x)` and `roll (x)` differ.
            if add_lines and brackets and dice.random() < 0.1:
                typed += dice.choice(["", " # 🎲"]) + "\n" + unit * dice.randrange(1, 9)
            elif it.sort == "SIGN" or touches:
                typed += dice.choice(["", "", " ", "   "])
            else:
                typed += dice.choice([" ", "  "])
        typed += comment + "\n"
    return clean(typed, "mine.rules").text


@pytest.fixture(scope="module")
def samples():
    paths = [*ROOT.glob("rulesets/**/*.rules"), *ROOT.glob("tests/language/*.rules")]
    sources = [decode(path.read_bytes(), path.name) for path in sorted(paths)]
    return [part.text for source in sources for part in parts(source)]


@pytest.mark.parametrize("seed", range(6))
def test_formatting_keeps_the_tree_and_the_comments_and_is_done_in_one_go(samples, seed):
    dice, tried = random.Random(seed), 0
    for _ in range(50):
        original = "\n".join(dice.sample(samples, 2))
        if not tree_of(original):
            continue
        typed = scrambled(original, dice, add_lines=True)
        if tree := tree_of(typed):
            once = tidied(typed)
            assert tree_of(once) == tree, typed
            assert comments_of(once) == comments_of(typed), typed
            assert "".join(once.split()) == "".join(typed.split()), typed
            assert tidied(once) == once, typed
            tried += 1
        respaced = scrambled(original, dice, add_lines=False)
        if tree_of(respaced) == tree_of(original):
            assert tidied(respaced) == tidied(original), respaced
    assert tried >= 30
