// Brings a new piece in: like some known troops, or field by field.

import type { FieldSpec, PieceOptions } from "bridge";
import { useState } from "preact/hooks";
import { ProblemView } from "../../parts/Blocks";
import { Dialog, Submit } from "../../parts/controls";
import { Field, SpecField } from "../../parts/Field";
import { correct, type Part, partOf, useTableQuery } from "./asking";
import { Correction, close } from "./dialogs";
import { useFocus } from "./focus";

/** A setting is one word, so a sum loses the spaces around its signs. */
function setting(spec: FieldSpec, text: string): Part[] {
  const value = spec.sort === "number" ? text.replace(/ *([-+*/]) */g, "$1") : text;
  return [[`${spec.name}=`], partOf(spec, value)];
}

function NewPiece({ side, options }: { side: string; options: PieceOptions }) {
  const [kinds, known] = [Object.keys(options.kinds), options.shelves.flatMap((it) => it.troops)];
  const [name, setName] = useState("");
  const [like, setLike] = useState("");
  const [chosenKind, setKind] = useState(kinds[0] ?? "");
  const [values, setValues] = useState(new Map<string, string>());
  const within = useFocus<HTMLDivElement>(null, "input");
  const troops = known.find((it) => it.name === like);
  const kind = troops?.kind ?? chosenKind;
  const fields = options.kinds[kind] ?? [];
  const isGiven = (it: FieldSpec) => Object.hasOwn(troops?.fields ?? {}, it.name);
  const isNeeded = (it: FieldSpec) => it.required && !isGiven(it);

  function add(): Promise<void> {
    const origin: Part[] = troops ? [["like="], like] : kind === kinds[0] ? [] : [["kind="], kind];
    const given = fields.filter((it) => values.get(it.name)?.trim());
    const settings = given.map((it) => setting(it, values.get(it.name) ?? ""));
    return correct("add", [name.trim() || like], [side], origin, ...settings).then(close);
  }

  const input = (field: FieldSpec) => (
    <SpecField
      key={field.name}
      spec={field}
      blank={isGiven(field) ? `as ${like}` : (field.default ?? "")}
      value={values.get(field.name) ?? ""}
      onChange={(text) => setValues(new Map(values).set(field.name, text))}
    />
  );

  return (
    <div ref={within}>
      <Correction onSubmit={add}>
        <Field label="Name" blank={like} value={name} onChange={setName} />
        {known.length > 0 && (
          <Field
            label="Troops"
            options={known.map((it) => it.name)}
            blank="None"
            value={like}
            onChange={setLike}
          />
        )}
        {!troops && kinds.length > 1 && (
          <Field label="Kind" options={kinds} value={kind} onChange={setKind} />
        )}
        {fields.filter(isNeeded).map(input)}
        {!fields.every(isNeeded) && (
          <details>
            <summary>Other fields</summary>
            <div class="table-correction">{fields.filter((it) => !isNeeded(it)).map(input)}</div>
          </details>
        )}
        <Submit>Add the piece</Submit>
      </Correction>
    </div>
  );
}

export function AddPiece({ side }: { side: string }) {
  const { result, problem } = useTableQuery("orders.new_piece_options", {});
  return (
    <Dialog title={`Add to ${side}`} onClose={close}>
      <ProblemView problem={problem.value} />
      {result.value && <NewPiece side={side} options={result.value} />}
    </Dialog>
  );
}
