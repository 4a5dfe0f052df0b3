// What a study or a printed page is about: the battle in hand, or the chosen setup.

import { computed, signal } from "@preact/signals";
import type { StudyChoices } from "bridge";
import type { ComponentChildren } from "preact";
import { type Task, useQuery } from "../../engine/task";
import { ScenarioSelect, SetupRules } from "../../parts/SetupPicker";
import { battleName, standing } from "../../store/battle";
import { files } from "../../store/files";
import { type Setup, setup, shipped } from "../../store/setup";
import { StudySwitch } from "./controls";
import { StudyTask, type Topic } from "./studying";

export type Subject = "battle" | "setup";

const preferred = signal<Subject>("battle");

export const hasBattle = computed(() => standing.value !== null);
export const subject = computed<Subject>(() => (hasBattle.value ? preferred.value : "setup"));

/** A file of the user's goes by its name, since a copy may have kept the title of its original. */
export const titleOf = (name: string): string =>
  shipped.value.find((it) => it.name === name)?.title ?? name;

function battleInWords(): string {
  const { status, played } = standing.value ?? {};
  return `${status?.title}, ${played ? `after command ${played}` : "as it opens"}`;
}

export const setupTopic = ({ scenario, rules }: Setup): Topic => ({
  subject: scenario,
  rules,
  words: [scenario ?? "", ...rules].map(titleOf).join(" + "),
});

export function topicOf(which: Subject): Topic {
  if (which === "setup") return setupTopic(setup.value);
  return { subject: battleName.value, isBattle: true, words: battleInWords() };
}

/** What an answer about it rests on. It is null until there is something to ask about. */
export function dependenciesOf(which: Subject): unknown[] | null {
  if (which === "battle") return standing.value && [standing.value];
  return setup.value.scenario ? [JSON.stringify(setup.value), files.value] : null;
}

const listings = { battle: new StudyTask<StudyChoices>(), setup: new StudyTask<StudyChoices>() };

export function useChoices(which: Subject): Task<StudyChoices> {
  const [task, dependencies] = [listings[which], dependenciesOf(which)];
  const work = task.work("study.choices", topicOf(which), {});
  return useQuery(dependencies && work, dependencies ?? [], { task });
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

export const BattleInHand = () => <p class="dim">{battleInWords()}</p>;

const LABELS: [Subject, string][] = [
  ["battle", "The battle in hand"],
  ["setup", "A scenario"],
];

export function SubjectFields() {
  return (
    <>
      {hasBattle.value && <StudySwitch label="About" options={LABELS} value={preferred} />}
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
