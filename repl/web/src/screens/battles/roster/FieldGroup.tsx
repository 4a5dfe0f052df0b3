import type { FieldSpec, RosterFault } from "bridge";
import { useState } from "preact/hooks";
import { isChosen, SpecField } from "../../../parts/Field";

/** One that the rules do not declare, such as `notes`, or that a dropped house rule did. */
const other = (name: string): FieldSpec => ({
  name,
  sort: "text",
  hint: "",
  description: "Not one of these rules' fields.",
  choices: [],
  default: null,
  required: false,
});

interface Props {
  specs: FieldSpec[];
  values: Record<string, string>;
  faults?: RosterFault[];
  onChange: (values: Record<string, string>) => void;
}

/** Those that are needed come first, then those that had a value. The rest are folded away. */
export function FieldGroup({ specs, values, faults = [], onChange }: Props) {
  const [given] = useState(() => Object.keys(values).filter((it) => values[it]));
  const others = Object.keys(values).filter((name) => !specs.some((it) => it.name === name));
  const optional = specs.filter((it) => !it.required);
  const first = [
    ...specs.filter((it) => it.required),
    ...optional.filter((it) => given.includes(it.name)),
    ...others.map(other),
  ];
  const rest = optional.filter((it) => !given.includes(it.name));
  function box(spec: FieldSpec) {
    const value = (Object.hasOwn(values, spec.name) && values[spec.name]) || "";
    const [usual, chosen] = [spec.default ?? "", isChosen(spec)];
    return (
      <SpecField
        key={spec.name}
        spec={{ ...spec, hint: "" }}
        class={value.length > 16 ? "field roster-wide" : "field"}
        required={spec.required}
        blank={chosen ? usual && `(${usual})` : spec.required ? "needed" : usual}
        note={spec.description || (chosen ? "" : spec.hint)}
        problem={faults.find((it) => it.field === spec.name)?.text}
        value={value}
        onChange={(typed) => onChange({ ...values, [spec.name]: typed })}
      />
    );
  }
  const boxes = (shown: FieldSpec[]) => <div class="roster-boxes">{shown.map(box)}</div>;
  if (first.length === 0 || rest.length === 0) return boxes([...first, ...rest]);
  return (
    <>
      {boxes(first)}
      <details open={rest.some(({ name }) => faults.some((it) => it.field === name)) || undefined}>
        <summary>More fields</summary>
        {boxes(rest)}
      </details>
    </>
  );
}
