// Every field of a piece, a side or the battle, with the means to correct it.

import { useState } from "preact/hooks";
import { spoken } from "../../parts/Battlefield";
import { ProblemView } from "../../parts/Blocks";
import { Dialog } from "../../parts/Dialog";
import { standing } from "../../store/battle";
import { correct, useReply } from "./asking";
import { Correction } from "./Correction";
import { close } from "./dialogs";
import { useFocus } from "./focus";
import type { Input, Part, PieceSheet, SheetRow } from "./offers";
import { choose } from "./order";
import { SheetConditions } from "./SheetConditions";
import { partOf, TextInput, ValueInput } from "./ValueInput";
import { Why } from "./Why";
import "./sheet.css";

interface EditorProps {
  field: Part[];
  row: SheetRow;
  input: Input;
  onDone: () => void;
}

function Editor({ field, row, input, onDone }: EditorProps) {
  const [value, setValue] = useState(input.sort === "number" ? "" : row.typed);
  const [quietly, setQuietly] = useState(false);
  const set = (sign: string) =>
    correct("set", field, [[sign || "="]], [partOf(input, value)], quietly ? ["quietly"] : []).then(
      onDone,
    );
  return (
    <Correction onSubmit={set}>
      <ValueInput
        label={input.sort === "number" ? "Amount" : "New value"}
        input={input}
        value={value}
        onChange={setValue}
      />
      <button type="submit" class="primary">
        Set
      </button>
      {input.sort === "number" && (
        <>
          <button type="submit" value="-=">
            Subtract
          </button>
          <button type="submit" value="+=">
            Add
          </button>
        </>
      )}
      <label class="row">
        <input type="checkbox" checked={quietly} onChange={() => setQuietly(!quietly)} />
        Set off no rules
      </label>
    </Correction>
  );
}

function Rows({ name, rows }: { name: string; rows: SheetRow[] }) {
  const [opened, setOpened] = useState({ path: "", isOpen: false });
  const within = useFocus<HTMLUListElement>(
    opened,
    ".table-opened :is(input, select)",
    ".table-last",
  );
  return (
    <ul ref={within} class="table-rows">
      {rows.map((row) => {
        const { path, entry } = row;
        const isOpen = opened.isOpen && opened.path === path;
        const field: Part[] = [name, [`.${path}`]];
        const toggle = () => setOpened({ path, isOpen: !isOpen });
        return (
          <li key={path} class={isOpen ? "table-opened" : undefined}>
            <button
              type="button"
              class={`${entry ? "" : "quiet"} ${opened.path === path ? "table-last" : ""}`}
              aria-expanded={isOpen}
              onClick={toggle}
            >
              <span class="dim">{spoken(row.label)}</span> <b>{row.text}</b>
            </button>
            {isOpen && row.description && <p class="table-about">{row.description}</p>}
            {isOpen && entry && <Editor field={field} row={row} input={entry} onDone={toggle} />}
            {isOpen && !standing.value?.hidden && <Why about={field} />}
          </li>
        );
      })}
    </ul>
  );
}

function Fate({ name }: { name: string }) {
  const [wanted, setWanted] = useState(name);
  async function change(verb: string): Promise<void> {
    await correct(verb, [name], verb === "rename" ? [wanted.trim()] : []);
    close();
    choose(null);
  }
  return (
    <Correction onSubmit={change}>
      <TextInput label="Name" value={wanted} onChange={setWanted} />
      <button type="submit" value="rename">
        Rename
      </button>
      <button type="submit" value="remove">
        Remove from the battle
      </button>
    </Correction>
  );
}

export function SheetDialog({ group, name }: { group: "piece" | "side" | "battle"; name: string }) {
  const { value: sheet, problem } = useReply<PieceSheet>("orders.sheet", { group, name }, name);
  const stored = sheet?.rows.filter((it) => it.entry) ?? [];
  const derived = sheet?.rows.filter((it) => !it.entry) ?? [];
  return (
    <Dialog title={sheet?.kind ? `${name} (${spoken(sheet.kind)})` : name} onClose={close}>
      <ProblemView problem={problem} />
      {sheet && (
        <div class="stack">
          {sheet.notes && <p class="table-notes">{sheet.notes}</p>}
          <p class="dim">
            {stored.length ? "Choose a field to correct it." : "It has no field to correct."}
          </p>
          <Rows name={name} rows={stored} />
          <SheetConditions name={name} sheet={sheet} />
          {derived.length > 0 && <h3>Worked out by the rules</h3>}
          <Rows name={name} rows={derived} />
          {group === "piece" && <Fate name={name} />}
        </div>
      )}
    </Dialog>
  );
}
