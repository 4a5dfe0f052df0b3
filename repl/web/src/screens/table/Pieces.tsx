// The field, on which a tap chooses who acts, and then on whom.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Battlefield } from "../../parts/Battlefield";
import type { BattleStatus, PieceStatus, StatusAnswer } from "../../store/standing";
import { AddPiece } from "./AddPiece";
import { isBusy } from "./asking";
import { open } from "./dialogs";
import { moveAmongPieces } from "./focus";
import type { Draft, Menu } from "./offers";
import { blankForPieces, chosenPiece, tap } from "./order";
import { SheetDialog } from "./Sheet";

const MOST_WITHOUT_FILTER = 16;

/** The battle as it stood before its latest change. */
function useBefore({ status, played, undo }: BattleStatus): StatusAnswer | null {
  const latest = useRef<StatusAnswer | null>(null);
  const before = useMemo(() => latest.current, [played, undo]);
  latest.current = status;
  return before;
}

/** While a piece is wanted for this blank, some that would do are in sight. Then it scrolls back. */
function useChoicesInSight(blank: string | undefined) {
  const field = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const box = field.current;
    if (!box || blank === undefined) return;
    const { top, bottom } = box.getBoundingClientRect();
    const choices = [...box.querySelectorAll(".table-choice, .table-picked")];
    const edges = choices.map((it) => it.getBoundingClientRect());
    if (!choices[0] || edges.some((it) => it.top >= top && it.bottom <= bottom)) return;
    const before = box.scrollTop;
    choices[0].scrollIntoView({ block: "start" });
    return () => box.scrollTo({ top: before });
  }, [blank]);
  return field;
}

function SideControls({ side, hidden }: { side: string; hidden: boolean }) {
  if (hidden) return <span class="table-hidden">numbers hidden</span>;
  return (
    <>
      <button
        type="button"
        class="quiet"
        aria-label={`Sheet of ${side}`}
        disabled={isBusy()}
        onClick={() => open(<SheetDialog group="side" name={side} />)}
      >
        Sheet
      </button>
      <button
        type="button"
        class="quiet"
        aria-label={`Add to ${side}`}
        disabled={isBusy()}
        onClick={() => open(<AddPiece side={side} />)}
      >
        + Add
      </button>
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
  const blank = blankForPieces(draft);
  const field = useChoicesInSight(blank?.name);
  const legal = new Set(blank?.choices.filter((it) => it.legal).map((it) => it.label));
  const [chosen, busy, canFilter] = [chosenPiece.value, isBusy(), all.length > MOST_WITHOUT_FILTER];

  const isShown = ({ name }: PieceStatus) =>
    !canFilter ||
    name === chosen ||
    (name.toLowerCase().includes(sought.trim().toLowerCase()) &&
      (!readyOnly || (blank ? legal : ready).has(name)));
  const shown = all.filter(isShown);
  const tabStop = shown.find((it) => it.name === visited) ?? shown[0];

  function markOf(name: string): string | null {
    if (blank?.picked.includes(name)) return "picked";
    if (blank) return legal.has(name) ? "choice" : null;
    return ready.has(name) ? "ready" : null;
  }

  function frame(piece: PieceStatus, face: ComponentChildren) {
    const mark = markOf(piece.name);
    return (
      <button
        type="button"
        class={`field-piece table-${mark ?? (blank ? "aside" : "spent")}`}
        aria-pressed={piece.name === chosen || mark === "picked"}
        tabIndex={piece === tabStop ? 0 : -1}
        onFocus={() => setVisited(piece.name)}
        onKeyDown={moveAmongPieces}
        onClick={() => !busy && tap(piece.name, draft)}
      >
        {face}
        {mark && <span class="visually-hidden">{mark === "choice" ? "can be chosen" : mark}</span>}
      </button>
    );
  }

  return (
    <div ref={field} class="table-field">
      {canFilter && (
        <div class="table-filter">
          <input
            type="search"
            aria-label="Find a piece"
            placeholder="Find a piece"
            value={sought}
            onInput={(event) => setSought(event.currentTarget.value)}
          />
          <button type="button" aria-pressed={readyOnly} onClick={() => setReadyOnly(!readyOnly)}>
            {blank ? `Only the ${legal.size} to choose` : `Only the ${ready.size} ready`}
          </button>
        </div>
      )}
      <Battlefield
        status={now.status}
        before={before}
        only={isShown}
        frame={frame}
        sideControls={(side) => <SideControls side={side} hidden={side === now.hidden} />}
      />
    </div>
  );
}
