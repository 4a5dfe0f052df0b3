// Every labelled field on the page. `SpecField` draws whichever one a `FieldSpec` asks for.

import type { Signal } from "@preact/signals";
import type { FieldSpec } from "bridge";
import type { ComponentChildren, PartialInputHTMLAttributes } from "preact";
import { useId } from "preact/hooks";
import { spoken } from "./Battlefield";
import { Sentence } from "./Blocks";
import { Button } from "./controls";

const MOST_BUTTONS = 8;

type Attributes = Pick<
  PartialInputHTMLAttributes<HTMLInputElement>,
  "inputMode" | "autocapitalize" | "spellcheck"
>;

/** A value; or a value and how it reads. */
type Option = string | string[];

interface Props extends Attributes {
  label: ComponentChildren;
  value: string | undefined;
  onChange: (value: string) => void;
  /** With these, or with `<option>` elements as its `children`, it is chosen and not typed. */
  options?: Option[];
  children?: ComponentChildren;
  /** What leaving it blank means, if it may be left. */
  blank?: string;
  required?: boolean;
  note?: string;
  problem?: string;
  class?: string;
}

/** Ties a field to a signal. */
export const boundTo = <T,>(held: Signal<T>) => ({
  value: held.value,
  onChange: (value: T) => {
    held.value = value;
  },
});

/** A value that is not on offer still shows. */
function Options({
  options,
  value,
  blank,
}: Pick<Props, "value" | "blank"> & { options: Option[] }) {
  const texts = new Map(blank === undefined ? [] : [["", blank]]);
  for (const [it = "", text = it] of options.map((it) => [it].flat())) texts.set(it, text);
  if (value !== undefined && !texts.has(value)) texts.set(value, value);
  return [...texts].map(([it, text]) => (
    <option key={it} value={it}>
      {text}
    </option>
  ));
}

export function Field(props: Props) {
  const { label, value, onChange, options, children, blank, note, problem, ...rest } = props;
  const { required, class: look = "field", ...typing } = rest;
  const id = useId();
  const shared = { id, value, required, "aria-describedby": note ? `${id}-note` : undefined };
  const change = (event: { currentTarget: { value: string } }) =>
    onChange(event.currentTarget.value);
  return (
    <div class={look}>
      <label for={id}>{label}</label>
      {options || children ? (
        <select {...shared} onChange={change}>
          {options ? <Options options={options} value={value} blank={blank} /> : children}
        </select>
      ) : (
        <input
          {...shared}
          autocomplete="off"
          autocapitalize="off"
          {...typing}
          placeholder={blank}
          aria-invalid={Boolean(problem)}
          onInput={change}
        />
      )}
      {note && (
        <small id={`${id}-note`} class="dim">
          {note}
        </small>
      )}
      {problem !== undefined && (
        <span class="red" role="status">
          <Sentence text={problem} />
        </span>
      )}
    </div>
  );
}

/** The list without that item if it has it, and otherwise with it. */
export const toggled = (list: string[], item: string): string[] =>
  list.includes(item) ? list.filter((it) => it !== item) : [...list, item];

interface TickProps {
  item: string;
  value: string[];
  onChange: (value: string[]) => void;
  /** It is ticked, whatever is chosen. */
  forced?: boolean;
  children: ComponentChildren;
}

/** A tick box that puts its item in a list, or takes it out. */
export function Tick({ item, value, onChange, forced, children }: TickProps) {
  const [checked, toggle] = [forced || value.includes(item), () => onChange(toggled(value, item))];
  return (
    <label>
      <input type="checkbox" checked={checked} disabled={forced} onChange={toggle} />
      <span>{children}</span>
    </label>
  );
}

interface SpecProps extends Omit<Props, "label" | "options" | "children"> {
  spec: FieldSpec;
  label?: string;
  /** With this, choices are buttons, so that one tap is enough. `onChange` is told of each tap. */
  picked?: string[];
}

function Buttons({ spec, label, picked = [], note, onChange, class: look }: SpecProps) {
  const offered = spec.choices.filter((it) => it.legal || picked.includes(it.label));
  const [isLong, isSeveral] = [offered.length > MOST_BUTTONS, spec.sort === "several"];
  const buttons = isLong ? offered.filter((it) => isSeveral && picked.includes(it.label)) : offered;
  return (
    <fieldset class={look}>
      <legend>{label}</legend>
      {isLong && (
        <select
          aria-label={label}
          value={isSeveral ? "" : (picked[0] ?? "")}
          onChange={(event) => onChange(event.currentTarget.value)}
        >
          <option value="" disabled>
            {offered[0]?.side ? "Tap a piece, or choose…" : "Choose…"}
          </option>
          {offered.map(({ label, detail }) => (
            <option value={label}>{detail ? `${label} (${detail})` : label}</option>
          ))}
        </select>
      )}
      {buttons.map(({ label, detail, side }) => (
        <Button key={label} aria-pressed={picked.includes(label)} onClick={() => onChange(label)}>
          {label} {!side && detail && <small>{detail}</small>}
        </Button>
      ))}
      {note && <span class="dim">{note}</span>}
      {!offered.length && <span class="dim">None is allowed.</span>}
    </fieldset>
  );
}

export const isChosen = ({ sort }: FieldSpec): boolean => sort === "one" || sort === "several";

export function SpecField({ spec, label = spoken(spec.name), picked, ...rest }: SpecProps) {
  if (!isChosen(spec)) return <Field {...rest} label={label} blank={rest.blank || spec.hint} />;
  if (picked) return <Buttons {...rest} spec={spec} label={label} picked={picked} />;
  return <Field {...rest} label={label} options={spec.choices.map((it) => it.label)} />;
}
