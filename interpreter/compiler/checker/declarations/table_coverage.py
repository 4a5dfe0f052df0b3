"""Finds keys that two rows of a table answer, and keys that no row does."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise
from math import floor

from ....values.numbers import exact, number_text
from ...program.tables import End, Row, Table, ends, matches
from ...sources.report import Report
from pennon.grammar.diagnostics import Code
from pennon.grammar.nodes import Key, KeyForm
from pennon.grammar.source import Span

Sample = Fraction | str
Identity = tuple[tuple[KeyForm, tuple[End, End] | None, str], ...]


def identity(keys: Sequence[Key]) -> Identity:
    """The same for keys that mean the same row. A table has one `each` row, whatever its stride."""
    return tuple(
        (key.form, None if key.form == KeyForm.EACH else ends(key), key.word.casefold())
        for key in keys
    )


def keys_span(keys: Sequence[Key]) -> Span:
    return Span(keys[0].span.source, keys[0].span.start, keys[-1].span.end)


def overlap(some: Sequence[Key], others: Sequence[Key]) -> bool:
    def meet(left: Key, right: Key) -> bool:
        if left.form == right.form == KeyForm.RANGE:
            return ends(left)[0] <= ends(right)[1] and ends(right)[0] <= ends(left)[1]
        return (left.form, left.word) == (right.form, right.word)

    return all(map(meet, some, others))


def check_coverage(table: Table, report: Report) -> None:
    before = len(report.found)
    for pair in _overlaps(table):
        title = f"these rows of `{table.name}` overlap"
        _report_pair(title, pair, "a key must find just one row", report)
    for at in range(len(table.keys)):
        for pair, missing in _gaps(table, at):
            title = f"there is a gap between these rows of `{table.name}`"
            _report_pair(title, pair, f"nothing covers {_written(missing)}", report)
    if len(table.keys) > 1 and len(report.found) == before:
        _warn_of_short_column(table, report)


def _overlaps(table: Table) -> Iterator[tuple[Row, Row]]:
    groups: dict[tuple[tuple[KeyForm, str], ...], list[Row]] = {}
    for row in table.rows:
        groups.setdefault(tuple((key.form, key.word) for key in row.keys), []).append(row)
    for rows in groups.values():
        by_start = sorted(rows, key=lambda row: ends(row.keys[0]))
        for one, other in pairwise(by_start) if len(table.keys) == 1 else combinations(rows, 2):
            if overlap(one.keys, other.keys):
                yield one, other
                if len(table.keys) > 1:
                    break


def _gaps(table: Table, at: int) -> Iterator[tuple[tuple[Row, Row], Fraction]]:
    groups: dict[Identity, list[Row]] = {}
    for row in table.rows:
        if row.keys[at].form == KeyForm.RANGE:
            groups.setdefault(identity(row.keys[:at] + row.keys[at + 1 :]), []).append(row)
    for rows in groups.values():
        rows.sort(key=lambda row: ends(row.keys[at]))
        reach = rows[0]
        for row in rows[1:]:
            missing = _first_between(reach.keys[at], row.keys[at])
            if missing is not None and not _is_covered(table, row, at, missing):
                yield (reach, row), missing
            reach = max(reach, row, key=lambda it: ends(it.keys[at])[1])


def _first_between(below: Key, above: Key) -> Fraction | None:
    """The first whole number that falls between them, or an end that `over` or `under` leaves out.

    Two single numbers may skip.
    """
    ranged = below.low != below.high or above.low != above.high
    if below.high is None or above.low is None or not ranged:
        return None
    if below.under or above.over:
        left_out = below.high if below.under else above.low
        return left_out if ends(below)[1] < End(left_out) < ends(above)[0] else None
    following = Fraction(floor(below.high) + 1)
    return following if following < above.low else None


def _is_covered(table: Table, row: Row, at: int, missing: Fraction) -> bool:
    """An `otherwise`, or a row that is cut another way, may fill what looks like a gap."""
    wanted = [_samples(key)[0] for key in row.keys]
    wanted[at] = missing
    return any(all(map(_answers, other.keys, wanted)) for other in table.rows)


def _samples(key: Key) -> list[Sample]:
    """Values that the key stands for: those at or near a range's ends, or its word."""
    low, high = key.low, key.high
    step = Fraction(1) if low is None or high is None else min(Fraction(1), (high - low) / 2)
    samples: list[Sample] = []
    if low is not None:
        samples.append(low + step if key.over else low)
    if high is not None:
        samples.append(high - step if key.under else high)
    return samples or [key.word]


def _answers(key: Key, sample: Sample) -> bool:
    if key.form == KeyForm.OTHERWISE:
        return True
    if isinstance(sample, str):
        return key.form != KeyForm.RANGE and key.word == sample
    return key.form == KeyForm.RANGE and matches(key, sample)


def _rows_by_sample(table: Table, at: int) -> dict[Sample, set[int]]:
    """For each value that some row names in this column, the numbers of the rows that answer it."""
    keys = [row.keys[at] for row in table.rows]
    named = (key for key in keys if key.form != KeyForm.OTHERWISE)
    samples = dict.fromkeys(sample for key in named for sample in _samples(key))
    return {it: {n for n, key in enumerate(keys) if _answers(key, it)} for it in samples}


def _warn_of_short_column(table: Table, report: Report) -> None:
    """Some rows answer a value of one key, and those with other keys leave it out."""
    columns = [_rows_by_sample(table, at) for at in range(len(table.keys))]
    for row in reversed(table.rows):
        if any(key.form == KeyForm.OTHERWISE for key in row.keys):
            continue
        own = [_samples(key)[0] for key in row.keys]
        answering = [column[sample] for column, sample in zip(columns, own, strict=True)]
        for at, column in enumerate(columns):
            alike = set.intersection(*answering[:at], *answering[at + 1 :])
            missing = next((it for it, rows in column.items() if rows.isdisjoint(alike)), None)
            if missing is not None:
                own[at] = missing
                title = f"`{table.name}` has no row for {', '.join(map(_written, own))}"
                hint = "looking that up will fail; add the row, or an `otherwise` row"
                report.warn(Code.BAD_TABLE, title, table.span, hint)
                return


def _written(sample: Sample) -> str:
    return sample if isinstance(sample, str) else number_text(exact(sample))


def _report_pair(title: str, pair: tuple[Row, Row], hint: str, report: Report) -> None:
    order = [layer.source for layer in report.stack]
    earlier, later = sorted(pair, key=lambda row: (order.index(row.span.source), row.span.start))
    first, second = keys_span(earlier.keys), keys_span(later.keys)
    report.clash(Code.BAD_TABLE, title, second, hint, first, "the other row")
