// The map at the table: a tap chooses a piece, and then where it goes or whom it acts on.

import { useSignal } from "@preact/signals";
import type { BattleStatus, BoardMove, Draft, Menu } from "bridge";
import { useQuery } from "../../engine/task";
import { Board, type Marks } from "../../parts/Board";
import { answer, asking, give } from "../../store/battle";
import { arrange, brush } from "./Arranging";
import { isBusy, tableAction, useTableQuery } from "./asking";
import { amend, begin, choose, chosenPiece, commit, isActor, order, pick, tap } from "./order";
import { oddsOf } from "./Prospects";

const MOST_CHANCES = 12;

/** For each target, the chance of hurting it by the move that a tap would begin. */
function useChances(moves: BoardMove[], now: BattleStatus): Record<string, string> {
  const chances = useSignal<Record<string, string>>({});
  const first = new Map(moves.toReversed().map((it) => [it.mark, it]));
  const blows = [...first.values()].filter((it) => !it.is_place && !it.sure && !now.hidden);
  async function work(cancelled: AbortSignal) {
    chances.value = {};
    for (const { mark, line } of blows.slice(0, MOST_CHANCES)) {
      const { hurts } = (await oddsOf(line, cancelled)).brief;
      if (!cancelled.aborted) chances.value = { ...chances.value, [mark]: hurts[mark] ?? "" };
    }
  }
  useQuery(work, [JSON.stringify(blows), now]);
  return chances.value;
}

interface Props {
  now: BattleStatus;
  svg: string;
  menu: Menu | null;
  draft: Draft | null;
}

export function TableMap({ now, svg, menu, draft }: Props) {
  const [piece, given] = [chosenPiece.value, order.value];
  const listing = useTableQuery("board.moves", piece && !brush.value ? { piece } : null, piece);
  const moves = (!isBusy() && listing.result.value) || [];
  const chances = useChances(moves, now);
  const fields = (given && draft?.fields.filter((it) => !isActor(it))) || [];
  const legal = fields.flatMap((it) => it.choices.filter((choice) => choice.legal));
  const named = (arePlaces: boolean) =>
    given
      ? legal.filter((it) => !it.side === arePlaces).map((it) => it.label)
      : moves.filter((it) => it.is_place === arePlaces).map((it) => it.mark);
  const isFirst = (name: string) =>
    !given || moves.find((it) => it.mark === name)?.action === given.action.name;
  const question = asking.value?.question;
  const answers = question && "choices" in question ? question.choices.map(([it]) => it) : [];
  const marks: Marks = {
    chosen: piece,
    ready: isBusy() || now.status.outcome ? [] : menu?.ready,
    places: [...named(true), ...answers],
    targets: Object.fromEntries(named(false).map((it) => [it, (isFirst(it) && chances[it]) || ""])),
  };

  function make(move: BoardMove): void {
    const action = menu?.actions[move.action];
    if (move.sure) {
      choose(null);
      tableAction.run(() => give(move.line));
    } else if (action) {
      begin(action, piece);
      amend({ picks: { ...order.peek()?.picks, [move.parameter]: [move.mark] } });
    }
  }

  function onTap(place: string, tapped: string | null): void {
    const said = answers.find((it) => it === tapped || it === place);
    if (said) return void tableAction.run(() => answer(said));
    if (isBusy()) return;
    const field = fields.find((it) =>
      it.choices.some(({ label, side }) => !side && label === place),
    );
    const move =
      moves.find((it) => !it.is_place && it.mark === tapped) ??
      moves.find((it) => it.is_place && it.mark === place && !tapped);
    if (brush.value) arrange(place, tapped);
    else if (!given && move) make(move);
    else if (fields.some((it) => it.sort === "one" && it.picked.includes(tapped ?? place)))
      commit();
    else if (field) pick(field, place);
    else if (tapped) tap(tapped, draft);
    else choose(null);
  }

  return <Board svg={svg} gauges={now.gauges} marks={marks} onTap={onTap} />;
}
