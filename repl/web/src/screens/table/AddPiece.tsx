// Brings a new piece in: like some known troops, or field by field.

import type { FieldSpec, PieceOptions, TroopTemplate } from "bridge";
import { useState } from "preact/hooks";
import { ProblemView } from "../../parts/Blocks";
import { Dialog, Submit } from "../../parts/controls";
import { Field, SpecField } from "../../parts/Field";
import { own } from "../../store/setup";
import { correct, type Part, partOf, useTableQuery } from "./asking";
import { Correction, close } from "./dialogs";
import { useFocus } from "./focus";

/** A setting is one word, so a sum loses the spaces around its signs. */
function setting(spec: FieldSpec, text: string): Part[] {
  const value = spec.sort === "number" ? text.replace(/ *([-+*/]) */g, "$1") : text;
  return [[`${spec.name}=`], partOf(spec, value)];
}

interface Props {
  side: string;
  options: PieceOptions;
  /** Those in the user's files, whose fields must be spelt out. */
  ownTroops: TroopTemplate[];
}

function NewPiece({ side, options, ownTroops }: Props) {
  const kinds = Object.keys(options.kinds);
  const known = [...ownTroops, ...options.shelves.flatMap((it) => it.troops)];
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
    const isOwn = troops && ownTroops.includes(troops);
    const ofKind: Part[] = kind === kinds[0] ? [] : [["kind="], kind];
    const origin: Part[] = troops && !isOwn ? [["like="], like] : ofKind;
    const copied = Object.entries(isOwn ? troops.fields : {})
      .filter(([field]) => !values.get(field)?.trim())
      .map(([field, value]): Part[] => [[`${field}=${value}`]]);
    const given = fields.filter((it) => values.get(it.name)?.trim());
    const settings = given.map((it) => setting(it, values.get(it.name) ?? ""));
    return correct("add", [name.trim() || like], [side], origin, ...copied, ...settings).then(
      close,
    );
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
  const files = own.value.filter((it) => it.sort === "troops").map((it) => it.name);
  const ownTroops = useTableQuery("roster.troops_to_add", { files }).result.value ?? [];
  return (
    <Dialog title={`Add to ${side}`} onClose={close}>
      <ProblemView problem={problem.value} />
      {result.value && <NewPiece side={side} options={result.value} ownTroops={ownTroops} />}
    </Dialog>
  );
}
