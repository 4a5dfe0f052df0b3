// A field's value, as it is corrected or given to a new piece.

import { useId } from "preact/hooks";
import type { Input, Part } from "./offers";

/** Numbers may be dice or formulas, and lists and records have their own signs. */
export const partOf = ({ sort }: Input, text: string): Part =>
  sort === "number" || sort === "literal" ? [text.trim()] : text;

interface Props {
  label: string;
  input: Input;
  value: string;
  onChange: (value: string) => void;
  /** What leaving it blank means, if it may be left. */
  blank?: string;
}

export function ValueInput({ label, input, value, onChange, blank }: Props) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {input.sort === "one" ? (
        <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
          {!input.choices.includes(value) || blank !== undefined ? (
            <option value="">{blank}</option>
          ) : null}
          {input.choices.map((it) => (
            <option value={it}>{it}</option>
          ))}
        </select>
      ) : (
        <input
          id={id}
          autocomplete="off"
          autocapitalize="off"
          placeholder={blank || input.hint}
          value={value}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
    </div>
  );
}

export function TextInput(props: Omit<Props, "input">) {
  return <ValueInput {...props} input={{ sort: "text", hint: "", choices: [] }} />;
}

export function ChoiceInput({ choices, ...props }: Omit<Props, "input"> & { choices: string[] }) {
  return <ValueInput {...props} input={{ sort: "one", hint: "", choices }} />;
}
