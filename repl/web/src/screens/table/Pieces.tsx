// The field, on which a tap chooses who acts, and then on whom.

import type { BattleStatus, Draft, Menu, PieceStatus, StatusAnswer } from "bridge";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Battlefield } from "../../parts/Battlefield";
import { Button, QuietButton } from "../../parts/controls";
import { AddPiece } from "./AddPiece";
import { isBusy } from "./asking";
import { open } from "./dialogs";
import { moveAmongPieces } from "./focus";
import { chosenPiece, fieldForPieces, tap } from "./order";
import { SheetDialog } from "./Sheet";

const MOST_WITHOUT_FILTER = 16;

/** The battle as it stood before its latest change. */
function useBefore({ status, played, undo }: BattleStatus): StatusAnswer | null {
  const latest = useRef<StatusAnswer | null>(null);
  const before = useMemo(() => latest.current, [played, undo]);
  latest.current = status;
  return before;
}

/** While a piece is wanted, some that would do are in sight. Then it scrolls back. */
function useChoicesInSight(argument: string | undefined) {
  const field = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const box = field.current;
    if (!box || argument === undefined) return;
    const { top, bottom } = box.getBoundingClientRect();
    const choices = [...box.querySelectorAll(".table-choice, .table-picked")];
    const edges = choices.map((it) => it.getBoundingClientRect());
    if (!choices[0] || edges.some((it) => it.top >= top && it.bottom <= bottom)) return;
    const before = box.scrollTop;
    choices[0].scrollIntoView({ block: "start" });
    return () => box.scrollTo({ top: before });
  }, [argument]);
  return field;
}

function SideControls({ side, hidden }: { side: string; hidden: boolean }) {
  if (hidden) return <span class="table-hidden">numbers hidden</span>;
  return (
    <>
      <QuietButton
        aria-label={`Sheet of ${side}`}
        disabled={isBusy()}
        onClick={() => open(<SheetDialog group="side" name={side} />)}
      >
        Sheet
      </QuietButton>
      <QuietButton
        aria-label={`Add to ${side}`}
        disabled={isBusy()}
        onClick={() => open(<AddPiece side={side} />)}
      >
        + Add
      </QuietButton>
    </>
  );
}

interface Props {
  now: BattleStatus;
  menu: Menu | null;
  draft: Draft | null;
}

export function Pieces({ now, menu, draft }: Props) {
  const [sought, setSought] = useState("");
  const [readyOnly, setReadyOnly] = useState(false);
  const [visited, setVisited] = useState("");
  const before = useBefore(now);
  const all = now.status.sides.flatMap((side) => side.pieces);
  const ready = new Set(now.status.outcome ? [] : menu?.ready);
  const argument = fieldForPieces(draft);
  const box = useChoicesInSight(argument?.name);
  const legal = new Set(argument?.choices.filter((it) => it.legal).map((it) => it.label));
  const [chosen, busy, canFilter] = [chosenPiece.value, isBusy(), all.length > MOST_WITHOUT_FILTER];

  const isShown = ({ name }: PieceStatus) =>
    !canFilter ||
    name === chosen ||
    (name.toLowerCase().includes(sought.trim().toLowerCase()) &&
      (!readyOnly || (argument ? legal : ready).has(name)));
  const shown = all.filter(isShown);
  const tabStop = shown.find((it) => it.name === visited) ?? shown[0];

  function markOf(name: string): string | null {
    if (argument?.picked.includes(name)) return "picked";
    if (argument) return legal.has(name) ? "choice" : null;
    return ready.has(name) ? "ready" : null;
  }

  function frame(piece: PieceStatus, face: ComponentChildren) {
    const mark = markOf(piece.name);
    return (
      <Button
        class={`field-piece table-${mark ?? (argument ? "aside" : "spent")}`}
        aria-pressed={piece.name === chosen || mark === "picked"}
        tabIndex={piece === tabStop ? 0 : -1}
        onFocus={() => setVisited(piece.name)}
        onKeyDown={moveAmongPieces}
        onClick={() => !busy && tap(piece.name, draft)}
      >
        {face}
        {mark && <span class="visually-hidden">{mark === "choice" ? "can be chosen" : mark}</span>}
      </Button>
    );
  }

  return (
    <div ref={box} class="table-field">
      {canFilter && (
        <div class="table-filter">
          <input
            type="search"
            aria-label="Find a piece"
            placeholder="Find a piece"
            value={sought}
            onInput={(event) => setSought(event.currentTarget.value)}
          />
          <Button aria-pressed={readyOnly} onClick={() => setReadyOnly(!readyOnly)}>
            {argument ? `Only the ${legal.size} to choose` : `Only the ${ready.size} ready`}
          </Button>
        </div>
      )}
      <Battlefield
        status={now.status}
        gauges={now.gauges}
        before={before}
        only={isShown}
        frame={frame}
        sideControls={(side) => <SideControls side={side} hidden={side === now.hidden} />}
      />
    </div>
  );
}
