// Brings a new piece in: like some known troops, or field by field.

import { useState } from "preact/hooks";
import { spoken } from "../../parts/Battlefield";
import { ProblemView } from "../../parts/Blocks";
import { Dialog } from "../../parts/Dialog";
import { correct, useReply } from "./asking";
import { Correction } from "./Correction";
import { close } from "./dialogs";
import { useFocus } from "./focus";
import type { NewPieceOptions, Part, Wanted } from "./offers";
import { ChoiceInput, partOf, TextInput, ValueInput } from "./ValueInput";

/** A setting is one word, so a sum loses the spaces around its signs. */
function setting({ name, entry }: Wanted, text: string): Part[] {
  const value = entry.sort === "number" ? text.replace(/ *([-+*/]) */g, "$1") : text;
  return [[`${name}=`], partOf(entry, value)];
}

function Form({ side, options }: { side: string; options: NewPieceOptions }) {
  const [kinds, known] = [Object.keys(options.kinds), Object.keys(options.troops)];
  const [name, setName] = useState("");
  const [like, setLike] = useState("");
  const [chosenKind, setKind] = useState(kinds[0] ?? "");
  const [values, setValues] = useState(new Map<string, string>());
  const within = useFocus<HTMLDivElement>(null, "input");
  const troops = options.troops[like];
  const kind = troops?.kind ?? chosenKind;
  const fields = options.kinds[kind] ?? [];
  const isNeeded = (it: Wanted) => it.required && !troops?.fields.includes(it.name);

  function add(): Promise<void> {
    const origin: Part[] = troops ? [["like="], like] : kind === kinds[0] ? [] : [["kind="], kind];
    const given = fields.filter((it) => values.get(it.name)?.trim());
    const settings = given.map((it) => setting(it, values.get(it.name) ?? ""));
    return correct("add", [name.trim() || like], [side], origin, ...settings).then(close);
  }

  const input = (field: Wanted) => (
    <ValueInput
      key={field.name}
      label={spoken(field.name)}
      input={field.entry}
      blank={troops?.fields.includes(field.name) ? `as ${like}` : field.default}
      value={values.get(field.name) ?? ""}
      onChange={(text) => setValues(new Map(values).set(field.name, text))}
    />
  );

  return (
    <div ref={within}>
      <Correction onSubmit={add}>
        <TextInput label="Name" blank={like} value={name} onChange={setName} />
        {known.length > 0 && (
          <ChoiceInput
            label="Troops"
            choices={known}
            blank="None"
            value={like}
            onChange={setLike}
          />
        )}
        {!troops && kinds.length > 1 && (
          <ChoiceInput label="Kind" choices={kinds} value={kind} onChange={setKind} />
        )}
        {fields.filter(isNeeded).map(input)}
        {!fields.every(isNeeded) && (
          <details>
            <summary>Other fields</summary>
            <div class="table-correction">{fields.filter((it) => !isNeeded(it)).map(input)}</div>
          </details>
        )}
        <button type="submit" class="primary">
          Add the piece
        </button>
      </Correction>
    </div>
  );
}

export function AddPiece({ side }: { side: string }) {
  const { value, problem } = useReply<NewPieceOptions>("orders.muster", {});
  return (
    <Dialog title={`Add to ${side}`} onClose={close}>
      <ProblemView problem={problem} />
      {value && <Form side={side} options={value} />}
    </Dialog>
  );
}
