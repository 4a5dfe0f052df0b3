// One side of the roster, drawn as it will be at the table.

import type { FieldSpec, PieceOptions, RosterFault, RosterPiece, Side } from "bridge";
import { useState } from "preact/hooks";
import { useAction } from "../../../engine/task";
import { Stats, sideColour, spoken } from "../../../parts/Battlefield";
import { Button, Dialog, Form, QuietButton, Submit } from "../../../parts/controls";
import { Field } from "../../../parts/Field";
import { changeSide, draft, faultsWith, replaced, unusedName } from "./draft";
import { FieldGroup } from "./FieldGroup";
import { TroopPicker } from "./TroopPicker";

interface EditorProps<T> {
  title: string;
  specs: FieldSpec[];
  initial: T;
  /** The words on the button that removes it. */
  removal: string;
  /** The side as it would be with that edit. */
  sideWith: (edited: T) => Side;
  index: number;
  /** Null removes it. */
  onDone: (edited: T | null) => void;
  onClose: () => void;
}

/** A dialog for one piece of the roster, or for one side. */
function RosterEditor<T extends RosterPiece | Side>(props: EditorProps<T>) {
  const { title, specs, initial, removal, sideWith, index, onDone, onClose } = props;
  const [name, setName] = useState(initial.name);
  const [fields, setFields] = useState(initial.fields);
  const check = useAction<RosterFault[]>(name, fields);
  async function submit(): Promise<RosterFault[]> {
    const edited = { ...initial, name: name.trim(), fields };
    const sides = replaced(draft.peek().sides, index, sideWith(edited));
    const all = await faultsWith(sides).catch(() => []); // Saving tells of faults in the rules.
    const own = all.filter((it) => it.owner === edited.name && fields[it.field]?.trim());
    if (!own.length) onDone(edited);
    return own;
  }
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={() => check.busy.value || check.run(submit)}>
        <Field label="Name" required autocapitalize="on" value={name} onChange={setName} />
        <FieldGroup
          specs={specs}
          values={fields}
          faults={check.result.value ?? []}
          onChange={setFields}
        />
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
  const withPiece = (at: number, piece: RosterPiece | null) => ({
    ...side,
    pieces: replaced(side.pieces, at, piece),
  });
  const pick = (piece: RosterPiece) =>
    edit({ at: side.pieces.length, piece: { ...piece, name: unusedName(piece.name) } });

  return (
    <div>
      <section class="field-side" style={sideColour(index)} aria-label={side.name}>
        <header>
          <h2>{side.name}</h2>
          <Stats fields={side.fields} />
          {Object.hasOwn(draft.value.carry ?? {}, side.name) && <i>with its survivors</i>}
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
          index={index}
          sideWith={(edited) => edited}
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
          index={index}
          sideWith={(piece) => withPiece(editing.at, piece)}
          onDone={(piece) => done(withPiece(editing.at, piece))}
          onClose={close}
        />
      )}
    </div>
  );
}
