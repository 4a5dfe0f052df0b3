import { useId, useState } from "preact/hooks";
import { spoken } from "../../../parts/Battlefield";
import type { Typed } from "./draft";
import type { Blank } from "./muster";

interface BoxProps {
  blank: Blank;
  value: string;
  onChange: (value: string) => void;
}

function Box({ blank, value, onChange }: BoxProps) {
  const [id, hint] = [useId(), useId()];
  const shared = {
    id,
    value,
    required: blank.needed,
    "aria-describedby": hint,
    onInput: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
  };
  const choices = new Set([...blank.choices, value].filter(Boolean));
  return (
    <div class={value.length > 16 ? "field roster-wide" : "field"}>
      <label for={id} class={blank.needed ? "bold" : undefined}>
        {spoken(blank.name)}
      </label>
      {blank.choices.length > 0 ? (
        <select {...shared}>
          <option value="">{blank.default && `(${blank.default})`}</option>
          {[...choices].map((it) => (
            <option key={it} value={it}>
              {it}
            </option>
          ))}
        </select>
      ) : (
        <input
          {...shared}
          placeholder={blank.needed ? "needed" : blank.default}
          autocapitalize="off"
          autocomplete="off"
        />
      )}
      <small id={hint} class="dim">
        {blank.about || (blank.choices.length === 0 && blank.type)}
      </small>
    </div>
  );
}

/** One that the rules do not declare, such as `notes`, or that a dropped house rule did. */
const other = (name: string): Blank => ({
  name,
  about: "Not one of these rules' fields.",
  type: "",
  needed: false,
  default: "",
  choices: [],
});

interface Props {
  blanks: Blank[];
  values: Typed;
  onChange: (values: Typed) => void;
}

/** Those that are needed come first, then those that had a value. The rest are folded away. */
export function Blanks({ blanks, values, onChange }: Props) {
  const [given] = useState(() => Object.keys(values).filter((it) => values[it]));
  const others = Object.keys(values).filter((name) => !blanks.some((it) => it.name === name));
  const optional = blanks.filter((it) => !it.needed);
  const first = [
    ...blanks.filter((it) => it.needed),
    ...optional.filter((it) => given.includes(it.name)),
    ...others.map(other),
  ];
  const rest = optional.filter((it) => !given.includes(it.name));
  const boxes = (shown: Blank[]) => (
    <div class="roster-boxes">
      {shown.map((it) => (
        <Box
          key={it.name}
          blank={it}
          value={Object.hasOwn(values, it.name) ? (values[it.name] ?? "") : ""}
          onChange={(value) => onChange({ ...values, [it.name]: value })}
        />
      ))}
    </div>
  );
  if (first.length === 0 || rest.length === 0) return boxes([...first, ...rest]);
  return (
    <>
      {boxes(first)}
      <details>
        <summary>More fields</summary>
        {boxes(rest)}
      </details>
    </>
  );
}
