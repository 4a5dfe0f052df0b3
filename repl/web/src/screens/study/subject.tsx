// What a study or a printed page is about: the battle in hand, or the chosen setup.

import { computed, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { Problem } from "../../engine/problem";
import { ScenarioSelect, SetupRules } from "../../parts/SetupPicker";
import { battleName, standing, transcript } from "../../store/battle";
import { setup, shipped } from "../../store/setup";
import { Switch } from "./controls";
import type { Request } from "./job";

export type Subject = "battle" | "setup";

const preferred = signal<Subject>("battle");

export const hasBattle = computed(() => standing.value !== null);
export const subject = computed<Subject>(() => (hasBattle.value ? preferred.value : "setup"));

/** A file of the user's goes by its name, since a copy may have kept the title of its original. */
export const titleOf = (name: string): string =>
  shipped.value.find((it) => it.name === name)?.title ?? name;

const setupInWords = (): string =>
  [setup.value.scenario ?? "", ...setup.value.rules].map(titleOf).join(" + ");

export const subjectInWords = (): string =>
  subject.value === "battle" ? battleInWords() : setupInWords();

function battleInWords(): string {
  const { status, played } = standing.value ?? {};
  return `${status?.title}, ${played ? `after command ${played}` : "as it opens"}`;
}

/** A request about it. The bridge is given its `subject` and any `rules`, beside the rest. */
export async function about(which: Subject, request: Request): Promise<Request> {
  if (which === "battle") {
    const [name, words] = [battleName.peek() ?? "", battleInWords()];
    const given = { subject: name, ...request.given };
    return { ...request, given, files: { [name]: await transcript() }, about: words };
  }
  const { scenario, rules } = setup.peek();
  if (!scenario) throw Problem.saying("Choose a scenario first.");
  const given = { subject: scenario, rules, ...request.given };
  return { ...request, given, about: setupInWords() };
}

export function SetupFields() {
  const { rules } = setup.value;
  return (
    <>
      <ScenarioSelect />
      <details class="study-more">
        <summary>House rules: {rules.map(titleOf).join(", ") || "none"}</summary>
        <SetupRules />
      </details>
    </>
  );
}

export function BattleInHand() {
  return <p class="dim">{battleInWords()}</p>;
}

const LABELS: [Subject, string][] = [
  ["battle", "The battle in hand"],
  ["setup", "A scenario"],
];

export function SubjectFields() {
  return (
    <>
      {hasBattle.value && <Switch label="About" options={LABELS} value={preferred} />}
      {subject.value === "battle" ? <BattleInHand /> : <SetupFields />}
    </>
  );
}

/** In place of what needs a battle in hand. */
export function NoBattle({ children }: { children: ComponentChildren }) {
  return (
    <section class="sheet study-no-battle">
      <h1>No battle is open</h1>
      <p>{children}</p>
      <a class="button primary" href="#battles">
        Start or open one
      </a>
    </section>
  );
}
