// One side of the roster, drawn as it will be at the table.

import type { FieldSpec, PieceOptions, RosterPiece, Side } from "bridge";
import { useState } from "preact/hooks";
import { Stats, sideColour, spoken } from "../../../parts/Battlefield";
import { Button, Dialog, Form, QuietButton, Submit } from "../../../parts/controls";
import { Field } from "../../../parts/Field";
import { changeSide, replaced, unusedName } from "./draft";
import { FieldGroup } from "./FieldGroup";
import { TroopPicker } from "./TroopPicker";

interface EditorProps<T> {
  title: string;
  specs: FieldSpec[];
  initial: T;
  /** The words on the button that removes it. */
  removal: string;
  /** Null removes it. */
  onDone: (edited: T | null) => void;
  onClose: () => void;
}

/** A dialog for one piece of the roster, or for one side. */
function RosterEditor<T extends RosterPiece | Side>(props: EditorProps<T>) {
  const { title, specs, initial, removal, onDone, onClose } = props;
  const [name, setName] = useState(initial.name);
  const [fields, setFields] = useState(initial.fields);
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={() => onDone({ ...initial, name: name.trim(), fields })}>
        <Field label="Name" required autocapitalize="on" value={name} onChange={setName} />
        <FieldGroup specs={specs} values={fields} onChange={setFields} />
        <div class="row roster-done">
          <Submit class="primary battles-go">Done</Submit>
          <Button onClick={() => onDone(null)}>{removal}</Button>
        </div>
      </Form>
    </Dialog>
  );
}

type Editing = "side" | "picking" | { at: number; piece: RosterPiece } | null;

function Face({ piece, options }: { piece: RosterPiece; options: PieceOptions }) {
  const lacking = (options.kinds[piece.kind] ?? []).filter(
    (it) => it.required && !piece.fields[it.name]?.trim(),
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
  options: PieceOptions;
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
            <QuietButton onClick={() => edit("side")}>Edit side</QuietButton>
          </span>
        </header>
        <ul>
          {side.pieces.map((piece, at) => (
            <li key={at}>
              <Button class="field-piece" onClick={() => edit({ at, piece })}>
                <Face piece={piece} options={options} />
              </Button>
            </li>
          ))}
          <li key="add">
            <Button class="roster-add" onClick={() => edit("picking")}>
              Add a piece
            </Button>
          </li>
        </ul>
      </section>
      {editing === "side" && (
        <RosterEditor
          title="Side"
          specs={options.side}
          removal={side.pieces.length ? "Remove it and its pieces" : "Remove"}
          initial={side}
          onDone={done}
          onClose={close}
        />
      )}
      {editing === "picking" && (
        <TroopPicker side={side.name} options={options} onPick={pick} onClose={close} />
      )}
      {editing && typeof editing === "object" && (
        <RosterEditor
          title={spoken(editing.piece.kind)}
          specs={options.kinds[editing.piece.kind] ?? []}
          removal="Remove"
          initial={editing.piece}
          onDone={(piece) => done({ ...side, pieces: replaced(side.pieces, editing.at, piece) })}
          onClose={close}
        />
      )}
    </div>
  );
}
