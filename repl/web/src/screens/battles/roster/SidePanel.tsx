// One side of the roster, drawn as it will be at the table.

import { useState } from "preact/hooks";
import { Stats, sideColour, spoken } from "../../../parts/Battlefield";
import { changeSide, type RosterPiece, replaced, type Side, unusedName } from "./draft";
import { PieceEditor, SideEditor } from "./Editors";
import type { RosterOptions } from "./muster";
import { TroopPicker } from "./TroopPicker";

type Editing = "side" | "picking" | { at: number; piece: RosterPiece } | null;

function Face({ piece, options }: { piece: RosterPiece; options: RosterOptions }) {
  const lacking = (options.kinds[piece.kind] ?? []).filter(
    (it) => it.needed && !piece.fields[it.name]?.trim(),
  );
  return (
    <>
      <span class="field-name">
        <strong>{piece.name}</strong> <span class="field-label">{spoken(piece.kind)} </span>
      </span>
      <Stats fields={piece.fields} />
      {lacking.length > 0 && <b class="red">needs {lacking.map((it) => it.name).join(", ")}</b>}
    </>
  );
}

export function SidePanel({
  side,
  index,
  options,
}: {
  side: Side;
  index: number;
  options: RosterOptions;
}) {
  const [editing, edit] = useState<Editing>(null);
  const close = () => edit(null);
  const done = (edited: Side | null) => {
    changeSide(index, edited);
    close();
  };
  const pick = (piece: RosterPiece) =>
    edit({ at: side.pieces.length, piece: { ...piece, name: unusedName(piece.name) } });

  return (
    <div>
      <section class="field-side" style={sideColour(index)} aria-label={side.name}>
        <header>
          <h2>{side.name}</h2>
          <Stats fields={side.fields} />
          <span class="field-controls">
            <button type="button" class="quiet" onClick={() => edit("side")}>
              Edit side
            </button>
          </span>
        </header>
        <ul>
          {side.pieces.map((piece, at) => (
            <li key={at}>
              <button type="button" class="field-piece" onClick={() => edit({ at, piece })}>
                <Face piece={piece} options={options} />
              </button>
            </li>
          ))}
          <li key="add">
            <button type="button" class="roster-add" onClick={() => edit("picking")}>
              Add a piece
            </button>
          </li>
        </ul>
      </section>
      {editing === "side" && (
        <SideEditor options={options} initial={side} onDone={done} onClose={close} />
      )}
      {editing === "picking" && (
        <TroopPicker side={side.name} options={options} onPick={pick} onClose={close} />
      )}
      {editing && typeof editing === "object" && (
        <PieceEditor
          options={options}
          initial={editing.piece}
          onDone={(piece) => done({ ...side, pieces: replaced(side.pieces, editing.at, piece) })}
          onClose={close}
        />
      )}
    </div>
  );
}
