"""The sequence of play as numbered steps, and the `prefer` lines that the computer plays by."""

from itertools import groupby

from .document import Block, Bullet, Bullets, Paragraph
from .english.conditions import clause, in_order, selected
from .english.sentences import context_for, instructions
from .outline import Outline
from .styled import Text, capital, concat, heading_for, separated, series, spaced, strong, term
from .tables import usual_of
from pennon.grammar import nodes
from pennon.interpreter.api.pages import Part
from pennon.interpreter.compiler.program import tree
from pennon.interpreter.compiler.program.declarations import Routine
from pennon.interpreter.compiler.program.sequence import Phase, Preference, SequenceOfPlay, TurnLoop


def changed_phases(part: nodes.Declaration, verb: nodes.Verb) -> list[nodes.Phase]:
    lines = part.lines if isinstance(part, nodes.Sequence) else ()
    return [it for it in lines if isinstance(it, nodes.Phase) and it.verb == verb]


class SequenceEntry:
    """`cited` is given each rule that it names."""

    def __init__(self, sequence: SequenceOfPlay, outline: Outline, cited: list[Routine]) -> None:
        self._sequence, self._outline, self._cited = sequence, outline, cited

    def round(self, part: Part) -> list[Block]:
        steps: list[Bullet] = []
        for loop, phases in groupby(self._sequence.phases, lambda it: it.loop):
            within = [self._phase(it, part) for it in phases]
            steps += [Bullet(self._loop(loop), within, numbered=True)] if loop else within
        order = "usually goes" if self._sequence.loose else "goes"
        opening = spaced(part.description, f"Each round {order} in this order:")
        return [Paragraph(spaced(self._outline.mark(part.spans[:1]), opening)), Bullets(steps)]

    def _loop(self, loop: TurnLoop) -> Text:
        each, context = loop.order.expression, context_for(loop.order, self._cited)
        assert isinstance(each, tree.Each)
        with context.looping(each.selection.variable):
            who = selected(context, each.selection, "each")
        again = ", round and round until none has a move left" * loop.alternating
        return concat(capital(who), f" takes a turn{again}:")

    def _phase(self, phase: Phase, part: Part) -> Bullet:
        added = (it for text in part.extensions for it in changed_phases(text, nodes.Verb.EXTEND))
        spans = [phase.span, *(it.span for it in added if it.name.text == phase.name)]
        mark = self._outline.mark(it for it in spans if it.source != self._sequence.span.source)
        title = spaced(strong(heading_for(phase.name) + "."), mark, phase.description)
        if phase.actions:
            return Bullet(spaced(title, self._decision(phase)), numbered=True)
        steps = [] if phase.description else self._bookkeeping(phase.routine)
        only_step = steps.pop().text if len(steps) == 1 and not steps[0].within else ""
        return Bullet(spaced(title, only_step), steps, numbered=True)

    def _bookkeeping(self, routine: Routine) -> list[Bullet]:
        steps = instructions(context_for(routine, self._cited), routine.body)
        if usual := usual_of(routine):
            steps.append(Bullet(strong("The usual rule:"), self._bookkeeping(usual)))
        return steps

    def _decision(self, phase: Phase) -> Text:
        who: Text = context_for(phase.routine, self._cited).value(phase.routine.expression)
        who = "anyone" if phase.actor_kind.name == "battle" else who
        how = "must take one action" if phase.must else "may take any number of actions"
        if phase.once_each and phase.must:
            how += ", with a piece that has not yet acted"
        elif phase.once_each:
            how = "may take one action" + " with each piece" * (not phase.actor_kind.parent)
        actions = series((term(it.name) for it in phase.actions), "or")
        text = concat(capital(who), f" {how}: ", actions, ".")
        if until := phase.until:
            test = clause(context_for(until, self._cited), until.expression)
            return concat(text, " This ends as soon as ", test, ".")
        return text

    def preferences(self, has_tactic: bool) -> list[Block]:
        lines = [Bullet(self._preference(it), numbered=True) for it in self._sequence.preferences]
        opening = "At each decision, follow the first of these that allows a move. If none does, "
        otherwise = (
            "end the phase where you may, and otherwise move at random. Play at random, too, in a "
            "phase that has none of these actions."
        )
        return [
            Paragraph(opening + ("follow the tactic." if has_tactic else otherwise)),
            Bullets(lines),
        ]

    def _preference(self, line: Preference) -> Text:
        told: list[Text] = [strong(heading_for(line.action.name))]
        if line.test and not line.description:
            context = context_for(line.test, self._cited)
            told.append(spaced("if", clause(context, line.test.expression)))
        if line.key and not line.description:
            context, key = context_for(line.key, self._cited), line.key.expression
            told.append(in_order(context, key.items if isinstance(key, tree.MakeList) else [key]))
        mark = self._outline.mark([line.span])
        return spaced(concat(separated(", ", told), "."), line.description, mark)
