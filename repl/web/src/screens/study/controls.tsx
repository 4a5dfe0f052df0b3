// The controls that the Study and Print screens share. Their values outlive the screen.

import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { route } from "../../shell/route";
import "./study.css";

interface FieldProps {
  label: string;
  value: Signal<string>;
  /** What it means if it is left blank. */
  blank?: string;
  sort?: "numeric" | "decimal" | "text";
}

export function Field({ label, value, blank, sort = "numeric" }: FieldProps) {
  return (
    <label class="field">
      {label}
      <input
        type="text"
        class={sort === "text" ? "study-typed" : undefined}
        inputMode={sort}
        value={value.value}
        placeholder={blank}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        onInput={(event) => {
          value.value = event.currentTarget.value;
        }}
      />
    </label>
  );
}

interface SelectProps {
  label: string;
  chosen: string | undefined;
  into: Signal<string>;
  children: ComponentChildren;
}

/** What is `chosen` may differ from what was last put `into` it, if that is no longer offered. */
export function Select({ label, chosen, into, children }: SelectProps) {
  return (
    <label class="field">
      {label}
      <select
        value={chosen}
        onChange={(event) => {
          into.value = event.currentTarget.value;
        }}
      >
        {children}
      </select>
    </label>
  );
}

interface SwitchProps<T> {
  label: string;
  options: [T, string][];
  value: Signal<T>;
}

export function Switch<T>({ label, options, value }: SwitchProps<T>) {
  return (
    <fieldset class="study-switch" aria-label={label}>
      {options.map(([option, text]) => (
        <button
          type="button"
          aria-pressed={option === value.value}
          onClick={() => {
            value.value = option;
          }}
        >
          {text}
        </button>
      ))}
    </fieldset>
  );
}

export interface Tab {
  name: string;
  label: string;
  busy?: boolean;
}

const latestTabs = new Map<string, string>();

/** The one in the address; or else the one that this screen was left at. */
export function currentTab<T extends Tab>(tabs: readonly [T, ...T[]]): T {
  const { screen, detail } = route.value;
  const tab = tabs.find((it) => it.name === (detail || latestTabs.get(screen))) ?? tabs[0];
  latestTabs.set(screen, tab.name);
  return tab;
}

export function Tabs(props: { label: string; tabs: readonly Tab[]; current: string }) {
  return (
    <nav class="study-tabs" aria-label={props.label}>
      {props.tabs.map(({ name, label, busy }) => (
        <a
          href={`#${route.value.screen}/${name}`}
          aria-current={name === props.current ? "page" : undefined}
        >
          {label}
          {busy && <span class="study-busy" role="img" aria-label="under way" />}
        </a>
      ))}
    </nav>
  );
}

interface PaneProps {
  title: string;
  onSubmit: () => void;
  fields: ComponentChildren;
  children: ComponentChildren;
}

/** A question, with its answer beside it; or on a phone below it, and brought into view. */
export function StudyPane({ title, onSubmit, fields, children }: PaneProps) {
  const answer = useRef<HTMLDivElement>(null);
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    onSubmit();
    answer.current?.scrollIntoView({ block: "nearest" });
  };
  return (
    <div class="study-bench">
      <form class="sheet stack" onSubmit={submit}>
        <h1>{title}</h1>
        {fields}
      </form>
      <div class="sheet study-answer" ref={answer}>
        {children}
      </div>
    </div>
  );
}

export function Submit({ label, disabled }: { label: string; disabled?: boolean }) {
  return (
    <button type="submit" class="primary" disabled={disabled}>
      {label}
    </button>
  );
}

export function Invitation({ children }: { children: ComponentChildren }) {
  return <p class="study-invitation">{children}</p>;
}
