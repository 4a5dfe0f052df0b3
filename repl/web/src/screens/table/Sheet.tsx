// Every field of a piece, a side or the battle, with the means to correct it.

import type { FieldSpec, SheetRow } from "bridge";
import { spoken } from "../../parts/Battlefield";
import { ProblemView } from "../../parts/Blocks";
import { Button, Dialog, Submit } from "../../parts/controls";
import { SpecField } from "../../parts/Field";
import { standing } from "../../store/battle";
import { type Part, partOf, useTableQuery } from "./asking";
import { close, Why } from "./dialogs";
import { useFocus } from "./focus";
import { choose } from "./order";
import "./sheet.css";
import type { PieceSheet } from "bridge";
import { useState } from "preact/hooks";
import { conditionText } from "../../parts/Battlefield";
import { Field } from "../../parts/Field";
import { correct } from "./asking";
import { Correction } from "./dialogs";

interface ConditionsProps {
  name: string;
  sheet: PieceSheet;
}

const clause = (keyword: string, text: string, ...rest: string[]): Part[] =>
  text.trim() ? [[[keyword, text, ...rest].join(" ")]] : [];

function GiveCondition({ name, sheet }: ConditionsProps) {
  const choices = Object.keys(sheet.known);
  const [known, setKnown] = useState(choices[0] ?? "");
  const [madeUp, setMadeUp] = useState("");
  const [changes, setChanges] = useState("");
  const [time, setTime] = useState("");
  const [clock, setClock] = useState(sheet.clocks[0] ?? "");
  const give = () =>
    correct(
      "give",
      [known || madeUp.trim()],
      [["to"]],
      [name],
      clause("for", time, clock),
      clause("with", known ? "" : changes),
    );
  return (
    <Correction onSubmit={give}>
      {choices.length > 0 && (
        <Field
          label="Condition"
          options={choices}
          blank="Make one up"
          value={known}
          onChange={setKnown}
        />
      )}
      {!known && <Field label="Called" value={madeUp} onChange={setMadeUp} />}
      {!known && (
        <Field label="Changes" blank="FIELD +2, FIELD -1" value={changes} onChange={setChanges} />
      )}
      {clock && <Field label="Lasts for" blank="until taken" value={time} onChange={setTime} />}
      {time && (
        <Field label="Counted in" options={sheet.clocks} value={clock} onChange={setClock} />
      )}
      <button type="submit">Give</button>
      {known && <p class="table-about">{sheet.known[known]}</p>}
    </Correction>
  );
}

function SheetConditions({ name, sheet }: ConditionsProps) {
  return (
    <div>
      {sheet.conditions.length > 0 && (
        <Correction onSubmit={(held) => correct("take", [held], [["from"]], [name])}>
          {sheet.conditions.map((it) => (
            <button type="submit" value={it.name}>
              End {conditionText(it)}
            </button>
          ))}
        </Correction>
      )}
      <details>
        <summary>Give a condition</summary>
        <GiveCondition name={name} sheet={sheet} />
      </details>
    </div>
  );
}

interface EditorProps {
  field: Part[];
  row: SheetRow;
  spec: FieldSpec;
  onDone: () => void;
}

function Editor({ field, row, spec, onDone }: EditorProps) {
  const [value, setValue] = useState(spec.sort === "number" ? "" : row.typed);
  const [quietly, setQuietly] = useState(false);
  const last = quietly ? ["quietly"] : [];
  const set = (sign: string) =>
    correct("set", field, [[sign || "="]], [partOf(spec, value)], last).then(onDone);
  return (
    <Correction onSubmit={set}>
      <SpecField
        label={spec.sort === "number" ? "Amount" : "New value"}
        spec={spec}
        value={value}
        onChange={setValue}
      />
      <Submit>Set</Submit>
      {spec.sort === "number" && (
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
        const { path, spec } = row;
        const isOpen = opened.isOpen && opened.path === path;
        const field: Part[] = [name, [`.${path}`]];
        const toggle = () => setOpened({ path, isOpen: !isOpen });
        return (
          <li key={path} class={isOpen ? "table-opened" : undefined}>
            <Button
              class={`${spec ? "" : "quiet"} ${opened.path === path ? "table-last" : ""}`}
              aria-expanded={isOpen}
              onClick={toggle}
            >
              <span class="dim">{spoken(row.label)}</span> <b>{row.text}</b>
            </Button>
            {isOpen && row.description && <p class="table-about">{row.description}</p>}
            {isOpen && spec && <Editor field={field} row={row} spec={spec} onDone={toggle} />}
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
      <Field label="Name" value={wanted} onChange={setWanted} />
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
  const { result, problem } = useTableQuery("orders.sheet", { group, name }, name);
  const sheet = result.value;
  const stored = sheet?.rows.filter((it) => it.spec) ?? [];
  const derived = sheet?.rows.filter((it) => !it.spec) ?? [];
  return (
    <Dialog title={sheet?.kind ? `${name} (${spoken(sheet.kind)})` : name} onClose={close}>
      <ProblemView problem={problem.value} />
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
