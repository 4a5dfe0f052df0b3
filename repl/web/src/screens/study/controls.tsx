// The controls that the Study and Print screens share. Their values outlive the screen.

import { Switch } from "../../parts/controls";
import { boundTo, Field } from "../../parts/Field";
import { route } from "../../shell/route";
import "./study.css";
import { type Signal, signal } from "@preact/signals";

interface TypedProps {
  label: string;
  value: Signal<string>;
  /** What it means if it is left blank. */
  blank?: string;
  sort?: "numeric" | "decimal" | "text";
}

export function Typed({ value, sort = "numeric", ...rest }: TypedProps) {
  const look = sort === "text" ? "field study-typed" : "field";
  return <Field {...rest} {...boundTo(value)} class={look} inputMode={sort} spellcheck={false} />;
}

export function StudySwitch<T>(props: { label: string; options: [T, string][]; value: Signal<T> }) {
  return (
    <fieldset class="study-switch" aria-label={props.label}>
      <Switch options={props.options} {...boundTo(props.value)} />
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

// A simulation and a comparison share these.
export const battles = signal("10000");
export const seed = signal("");

/** For a progress bar. The bridge says what is wrong with any other text. */
export const battleCount = (): number => Number(battles.value.replace(/\D/g, ""));

export const SeedField = () => <Typed label="Seed" value={seed} blank="any" />;

export function EffortFields() {
  return (
    <div class="study-pair">
      <Typed label="Battles" value={battles} />
      <SeedField />
    </div>
  );
}
