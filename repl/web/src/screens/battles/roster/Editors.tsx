// A dialog for one piece of the roster, and another for one side.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { spoken } from "../../../parts/Battlefield";
import { Dialog } from "../../../parts/Dialog";
import { Blanks } from "./Blanks";
import type { RosterPiece, Side } from "./draft";
import type { RosterOptions } from "./muster";

interface Props<T> {
  options: RosterOptions;
  initial: T;
  /** Null removes it. */
  onDone: (edited: T | null) => void;
  onClose: () => void;
}

interface EditorProps<T> extends Pick<Props<T>, "onDone" | "onClose"> {
  title: string;
  value: T;
  onChange: (value: T) => void;
  removal: string;
  children: ComponentChildren;
}

function Editor<T extends RosterPiece | Side>(props: EditorProps<T>) {
  const { title, value, onChange, onDone, onClose, removal, children } = props;
  const submit = (event: Event) => {
    event.preventDefault();
    onDone({ ...value, name: value.name.trim() });
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <label class="field">
          Name
          <input
            required
            autocomplete="off"
            value={value.name}
            onInput={(event) => onChange({ ...value, name: event.currentTarget.value })}
          />
        </label>
        {children}
        <div class="row roster-done">
          <button type="submit" class="primary battles-go">
            Done
          </button>
          <button type="button" onClick={() => onDone(null)}>
            {removal}
          </button>
        </div>
      </form>
    </Dialog>
  );
}

export function PieceEditor({ options, initial, ...rest }: Props<RosterPiece>) {
  const [piece, setPiece] = useState(initial);
  return (
    <Editor {...rest} title={spoken(piece.kind)} removal="Remove" value={piece} onChange={setPiece}>
      <Blanks
        blanks={options.kinds[piece.kind] ?? []}
        values={piece.fields}
        onChange={(fields) => setPiece({ ...piece, fields })}
      />
    </Editor>
  );
}

export function SideEditor({ options, initial, ...rest }: Props<Side>) {
  const [side, setSide] = useState(initial);
  const removal = side.pieces.length ? "Remove it and its pieces" : "Remove";
  return (
    <Editor {...rest} title="Side" removal={removal} value={side} onChange={setSide}>
      <Blanks
        blanks={options.side}
        values={side.fields}
        onChange={(fields) => setSide({ ...side, fields })}
      />
    </Editor>
  );
}
