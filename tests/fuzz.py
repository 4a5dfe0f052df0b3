"""Feeds Pennon mutations of its own files. Each must give a result or a diagnostic, and soon.

    python tests/fuzz.py --inputs 100000 --jobs 2

A case depends only on the seed and its number, so `--case N` runs one again and prints its input.
"""

import argparse
import contextlib
import io
import multiprocessing
import os
import random
import re
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from pennon.grammar.diagnostics import PennonError
from pennon.grammar.lexer import parts
from pennon.grammar.parser import GRAMMAR
from pennon.grammar.source import Source
from pennon.grammar.text import decode
from pennon.interpreter import Battle
from pennon.interpreter.api.play.live_battle import LiveBattle
from pennon.interpreter.api.studies import simulation, study
from pennon.interpreter.battle.scenarios.scenario import Scenario
from pennon.interpreter.battle.session.examples import run_examples
from pennon.interpreter.battle.session.session import Session
from pennon.interpreter.battle.transcripts.carrying import load_scenario
from pennon.interpreter.battle.transcripts.reading import read_transcript
from pennon.interpreter.battle.transcripts.replay import Replayer, salvage
from pennon.interpreter.battle.transcripts.writing import EntryWriter
from pennon.interpreter.compiler.checker.check import check
from pennon.interpreter.compiler.sources import library
from pennon.interpreter.compiler.sources.layers import Layer, with_rules
from pennon.interpreter.host.disk import DISK
from pennon.repl.prompt.asking import Narrator
from pennon.repl.prompt.lines import PromptState
from pennon.repl.prompt.loop import Prompt
from pennon.repl.screen import Screen

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
SECONDS_AN_INPUT = 20
COMMANDS_A_CASE = 30
CASES_A_RUN = 20
SORTS = ("commands", "transcript", *("rules", "scenario", "examples") * 2, "examples")

TOKEN = re.compile(r"\d*d\d+\b|\d+(?:\.\d+)?|\w+|[-+*/<>=!]=|->|\.\.|[^\w\s]")
KEYWORDS = sorted(set(re.findall(r'"([a-z]+)"', GRAMMAR.read_text(encoding="utf-8"))))
NUMBERS = ["0", "1", "2", "7", "-1", "0.5", "1/3", "010", "1000", "9" * 12, "9" * 99, "4,5"]
DICE = ["0d6", "1d1", "d20", "3d6", "1d0", "2d6+1", "50d10", "999999999d6", "1d10000"]
ODDITIES = [
    *"\"'{}[]():,#|>&*!?=.-\\\t\n\r\0\x1b\u00a0\u201c\u2013\u00d7\u202e\u0301\u0663\u00b2\u6226",
    *("none", "yes", "self", "[]", '""', "{{", "<<: ", "&a ", "*a", "---", "```", "    ", "\ufeff"),
]
ALIKE = [
    ["+", "-", "*", "/", "%", ".."],
    ["==", "!=", "<", "<=", ">", ">=", "in", "not in"],
    ["=", "+=", "-=", "*=", "/="],
    ["and", "or"],
    ["yes", "no", "none"],
    ["min", "max", "sum", "first", "last", "length", "any", "floor", "ceil", "round", "abs"],
    ["roll", "faces"],
    ["before", "after"],
    ["action", "step"],
    ["number", "whole number", "dice", "text", "list of number"],
]
WRAPPERS = [
    "(-{})", "({} / 3)", "({0} * {0})", "[{}]", "[{}][1]", "first([{}])", "({0} if yes else {0})",
    "({} if no else none)", '"{{{}}}"', "roll ({})d6", "sum(1..{})", "[x for x in [{}] by x][1]",
]  # fmt: skip
ROLL_OPTIONS = [" exploding", " keep highest 1", " keep lowest 0", " counting 4 or more"]

ARMIES = """\
title: Warlords
troops:
  levy: &levy {count: 12, weapon: 1d6+1, armour: hide}
battle: {round: 0}
sides:
  north:
    raiders: {like: levy, grit: 7.5, foes: [guards]}
    Old Ulf: {kind: chief, renown: 3, leads: raiders}
  south:
    guards:
      <<: *levy
      armour: "plate"
"""
RAID_COMMANDS = [
    "attack raiders guards rolled 15 4 9", "attack guards,herders raiders 1d4", "next",
    'attack herders raiders rolled "to hit"=12 ? 3+5', "force attack raiders guards 2",
    "rally guards", "set guards.standing 3", "set guards.foes raiders,herders quietly",
    "set battle.round 1/3", 'add "new lads" north count=5 weapon=2d6', "remove herders", "undo",
    "amend 1 attack raiders herders rolled 20", "redo", "note the [bold]dogs[/] bark", "undo 2",
    "use " + (EXAMPLES / "veterans.rules").as_posix(), "duel raiders guards rolled 6+5+1",
    "unuse veterans", "reload", "give wet to guards,raiders with grit -1, weapon +1d4",
    "take wet from guards", "rename herders Old Hands", "next with luck +1 answered yes, 2",
]  # fmt: skip
LOOKING = [
    "status", "show guards", "show battle", "options", "why", "why 1", "why guards.weight", "log 2",
    "roll 3d6 keep highest 2", "eval [b.count / 3 for b in all band by b.grit]", "help attack",
    'eval "{raiders.count * 2} of {all side}"', "eval max(1..4) + 7 % 2", "rules holds", "odds 2d6",
    "odds rally guards of guards.status", "auto north", "dice auto",
]  # fmt: skip


class Hang(BaseException):
    pass


class Failure(NamedTuple):
    case: int
    cause: str
    report: str


# Mutation


def _another(token, tokens, rng):
    """A token of the same sort, so that the text has a fair chance of still making sense."""
    if re.fullmatch(r"\d*d\d+", token):
        return rng.choice(DICE) + rng.choice(["", "", *ROLL_OPTIONS])
    if token[0].isdigit():
        return rng.choice(NUMBERS)
    for group in ALIKE:
        if token in group:
            return rng.choice(group)
    return rng.choice([it for it in tokens if it[0].isalpha() == token[0].isalpha()])


def _change_token(text, rng):
    found = list(TOKEN.finditer(text))
    if not found:
        return text
    token, tokens = rng.choice(found), [it[0] for it in found]
    blunders = ["", token[0].upper(), token[0] * 2, rng.choice(KEYWORDS)]
    new = rng.choice(blunders) if rng.random() < 0.35 else _another(token[0], tokens, rng)
    return text[: token.start()] + new + text[token.end() :]


def _change_value(text, rng):
    values = list(re.finditer(r"\b(?:[a-z_]+\.[a-z_]+|\d+)\b(?![.(])", text))
    if not values:
        return _change_token(text, rng)
    value = rng.choice(values)
    new = rng.choice([rng.choice(WRAPPERS).format(value[0]), rng.choice(values)[0]])
    return text[: value.start()] + new + text[value.end() :]


def _change_line(text, rng):
    lines = text.split("\n")
    at, other = rng.randrange(len(lines)), rng.choice(lines)
    indent = lines[at][: len(lines[at]) - len(lines[at].lstrip())]
    lines[at : at + 1] = rng.choice(
        [[], [lines[at]] * 2, [indent + other.lstrip(), lines[at]], ["  " + lines[at]]]
    )
    return "\n".join(lines)


def _change_characters(text, rng):
    at = rng.randint(0, len(text))
    oddity = rng.choice(ODDITIES) * rng.choice([1, 1, 1, 1, 2, 300])
    return rng.choice([text[:at], *[text[:at] + oddity + text[at + rng.randrange(3) :]] * 5])


def mutated(text, rng):
    changes = [*[_change_token] * 4, *[_change_value] * 2, _change_line, _change_characters]
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        text = rng.choice(changes)(text, rng)
    return text


def as_bytes(text, rng):
    return text.encode(rng.choice([*["utf-8"] * 30, "utf-16", "cp1252"]), "replace")


# What is mutated


@cache
def battle_files(name):
    """A scenario and its rules."""
    if name == "raid":
        return load_scenario(DISK, EXAMPLES / "raid.yaml")
    if name in ("veterans", "warlords"):
        scenario, stack = load_scenario(DISK, EXAMPLES / "raid.yaml", [EXAMPLES / f"{name}.rules"])
        return Scenario(Source("armies.yaml", ARMIES)) if name == "warlords" else scenario, stack
    if name in library.shelf(DISK, "house-rules"):
        return load_scenario(DISK, "the-ford", [name])
    return load_scenario(DISK, name)


@cache
def language_tests():
    stacks = []
    for path in sorted(Path(__file__).resolve().with_name("language").glob("*.rules")):
        with contextlib.suppress(PennonError):
            stacks.append(check(with_rules(DISK, (), [path])).stack)
    return stacks


def some_battle(rng):
    """The small games come up most, because they are many times quicker to check."""
    if rng.random() < 0.97:
        return rng.choice(["raid", "veterans", "warlords", "warlords"])
    return rng.choice([*library.shelf(DISK, "scenarios"), "minimum-damage", "sweeping-attacks"])


def commands_for(name):
    shipped = EXAMPLES / f"{name}.commands"
    if shipped.exists():
        return shipped.read_text(encoding="utf-8").splitlines()
    if name == "warlords":
        return [
            *RAID_COMMANDS[:9], "volley raiders guards", "detach raiders 4 scouts",
            'muster "Old Ulf" "the levy"', "disband raiders", "break_off raiders guards", "undo",
        ]  # fmt: skip
    return RAID_COMMANDS if name in ("raid", "veterans") else ["auto", "undo"]


def run_line(session, line):
    Battle(LiveBattle(session)).run(line)


@cache
def transcript_of(name):
    if shipped := library.shelf(DISK, "battles").get(name):
        return shipped.read_text(encoding="utf-8")
    session = Session(*battle_files(name), 1, files=DISK)
    for command in commands_for(name)[:15]:
        run_line(session, command)
    return EntryWriter().all_of(session)


# The cases


class NoLines:
    interactive = False

    def answer(self, question):
        return ""


class Case:
    """`inputs` holds what has been fed in so far. `accepted` counts those that gave a result."""

    def __init__(self, seed, number):
        self.rng = random.Random(f"{seed} {number}")
        self.inputs, self.accepted = [], 0
        # Cases come in runs of one sort and battle, so that its rules stay compiled.
        run = number // CASES_A_RUN
        self.battle = some_battle(random.Random(f"{seed} run {run}"))
        self.sort = SORTS[run % len(SORTS)]
        self.screen = Screen()

    def feed(self, data):
        self.inputs.append(data)
        _set_alarm(SECONDS_AN_INPUT)
        return data

    def run(self):
        try:
            getattr(self, self.sort)()
        except PennonError as error:
            self.screen.report(error.diagnostics[:1])

    def rules(self):
        scenario, (*below, top) = battle_files(self.battle)
        text, rng = top.source.text, self.rng
        part = rng.choice(list(parts(top.source)))
        changed = mutated(part.text, rng)
        if rng.random() < 0.03:
            text = text[: part.start] + changed + text[part.end :]
        elif re.match("ruleset|extend|remove", part.text):
            text = changed
        else:  # As a house rule, so that only the one part has to be parsed again.
            below, text = [*below, top], "replace " + changed.removeprefix("replace ")
        layer = Layer(decode(self.feed(as_bytes(text, rng)), "mutated.rules"))
        if layer.file.errors and rng.random() < 0.9:
            raise PennonError(*layer.file.errors)
        stack = (*below, layer)
        program = check(stack)
        self.accepted += 1
        if "example" in part.text[:8]:
            run_examples(program)
        else:
            self._play(Session(scenario, stack, 1, files=DISK), part.text)

    def _play(self, session, changed=""):
        commands = commands_for(self.battle)
        named = [it for it in commands if f" {it.split()[0]}(" in changed.split("\n")[0]]
        for command in [*named[:2], *commands[:1], "auto"]:
            run_line(session, command)
        if self.rng.random() < 0.25:
            self._replay(session)
            simulation.simulate(study.situation_of(session), 2, study.RunOptions(1))

    def _replay(self, session):
        """Whatever was played must reproduce from its own record."""
        try:
            Replayer(read_transcript(EntryWriter().all_of(session).encode(), "played")).finish()
        except PennonError as error:
            raise AssertionError(f"a recorded battle does not replay: {error}") from None

    def examples(self):
        """The language's own tests are small, and between them use every construct."""
        *below, top = self.rng.choice(language_tests())
        text = mutated(re.sub(r"(?m)^ *#.*\n", "", top.source.text), self.rng)
        layer = Layer(decode(self.feed(as_bytes(text, self.rng)), "mutated.rules"))
        program = check((*below, layer))
        self.accepted += 1
        run_examples(program)

    def scenario(self):
        scenario, stack = battle_files(self.battle)
        data = self.feed(as_bytes(mutated(scenario.source.text, self.rng), self.rng))
        session = Session(Scenario(decode(data, "mutated.yaml"), scenario.includes), stack, 1)
        self.accepted += 1
        if self.rng.random() < 0.25:
            self._play(session)

    def transcript(self):
        text = transcript_of(self.battle)
        # Most of a transcript is the text of its rules, which have cases of their own.
        start = text.rindex("\n  | ") if self.rng.random() < 0.9 else 0
        data = self.feed(as_bytes(text[:start] + mutated(text[start:], self.rng), self.rng))
        _, warnings = salvage(read_transcript(data, "mutated.battle"))
        self.accepted += not warnings

    def commands(self):
        session = Session(*battle_files(self.battle), 1)
        state = PromptState()
        state.battle = LiveBattle(session)
        prompt = Prompt(state, NoLines(), self.screen)
        commands = commands_for(self.battle)
        for _ in range(COMMANDS_A_CASE):
            command = self.rng.choice(commands if self.rng.random() < 0.75 else LOOKING)
            if self.rng.random() < 0.1:
                run_line(session, command)
            # Paths are left alone, so that no file is opened but ours.
            line = self.feed(command if command.startswith("use ") else mutated(command, self.rng))
            before, errors = session.machine.snapshot(), prompt.errors
            if self.rng.random() < 0.2:
                prompt.handle(line)
                failed = prompt.errors > errors
            else:
                failed = bool(prompt.run(line, Narrator(prompt.lines, self.screen, False))[0].error)
            self.accepted += not failed
            if failed and "auto" not in command:
                assert session.machine.snapshot() == before, (
                    "a command that failed changed the battle"
                )
        self._replay(session)


def _hang(*_):
    raise Hang(f"no answer in {SECONDS_AN_INPUT} seconds")


def _set_alarm(seconds):
    """Processor time, so that a busy machine is not taken for a hang. Windows has no such timer."""
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGPROF, _hang)
        signal.setitimer(signal.ITIMER_PROF, seconds)


def run_case(seed, number):
    """The case as it ended, and a `Failure` or None."""
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        case = Case(seed, number)
        try:
            case.run()
            assert "\x1b" not in printed.getvalue(), "a terminal escape was printed"
        except (Exception, Hang) as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            cause = f"{type(error).__name__} in {Path(place.filename).name}, {place.name}"
            last = case.inputs[-1] if case.inputs else ""
            report = f"{case.sort} of {case.battle}: {last[-300:]!r}\n{traceback.format_exc(-5)}"
            return case, Failure(number, cause, report)
        finally:
            _set_alarm(0)
    return case, None


def _summary(seed, number):
    case, failure = run_case(seed, number)
    return case.sort, len(case.inputs), case.accepted, failure


def fuzz(seed, inputs, jobs):
    fed, accepted, causes = Counter(), Counter(), Counter()
    with multiprocessing.Pool(jobs) as pool:
        for sort, count, good, failure in pool.imap(
            partial(_summary, seed), range(inputs), CASES_A_RUN
        ):
            if (fed.total() + count) // 5000 > fed.total() // 5000:
                print(f"{fed.total() + count:,} inputs, {causes.total()} failures", flush=True)
            fed[sort] += count
            accepted[sort] += good
            if failure:
                if not causes[failure.cause]:
                    print(f"--seed {seed} --case {failure.case}: {failure.report}", flush=True)
                causes[failure.cause] += 1
            if fed.total() >= inputs:
                break
    for sort, count in sorted(fed.items()):
        print(f"{sort}: {count:,} inputs, {accepted[sort]:,} accepted")
    for cause, count in causes.most_common():
        print(f"{count} times: {cause}")
    print(f"{fed.total():,} inputs, {causes.total()} failures")
    return int(bool(causes))


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("--inputs", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--case", type=int, help="run just this case, and print its input")
    options = parser.parse_args()
    if options.case is not None:
        case, failure = run_case(options.seed, options.case)
        for data in case.inputs:
            print(data.decode(errors="replace") if isinstance(data, bytes) else repr(data))
        print(failure.report if failure else "No failure.")
        return int(bool(failure))
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["XDG_DATA_HOME"] = folder
        status = fuzz(options.seed, options.inputs, options.jobs)
    print(f"{time.monotonic() - began:.0f} seconds")
    return status


if __name__ == "__main__":
    sys.exit(main())
