// What there is to choose from, and what has been chosen for the next battle or study.

import { computed, effect, signal } from "@preact/signals";
import type { FileInfo } from "bridge";
import { type Result, readyEngine } from "../engine/engine";
import { enqueue } from "../engine/queue";
import { Task } from "../engine/task";
import { files, removeFile } from "./files";
import { remembered } from "./remembered";

declare const CATALOGUE: { value: Result<"library.catalogue"> };
declare const ONE_SIDED: string[];

/** Each name is as the command line takes it: one that ships, or a file of the user's. */
export interface Setup {
  scenario: string | null;
  rules: string[];
}

export const catalogue = CATALOGUE.value;
export const setup = remembered<Setup>("setup", { scenario: null, rules: [] });

const stemOf = (name: string) => name.replace(/\.\w+$/, "").toLowerCase();

/** A bare name may mean the user's own file of that name. What ships then goes by its path. */
export const shipped = computed(() => {
  const stems = new Set([...files.value.keys()].map(stemOf));
  return catalogue.described.map((it) => (stems.has(it.name) ? { ...it, name: it.path } : it));
});

/** The games that ship, each with its scenarios. Those with the most to play come first. */
export const gamesByScenarios = computed(() => {
  const ofSort = (sort: FileInfo["sort"]) => shipped.value.filter((it) => it.sort === sort);
  return ofSort("game")
    .map((game) => ({
      ...game,
      scenarios: ofSort("scenario").filter((it) => it.game === game.title),
    }))
    .sort((a, b) => b.scenarios.length - a.scenarios.length);
});

// So a file that arrives never takes the place of one that has been chosen.
effect(() => {
  const now = shipped.value;
  const current = (name: string) =>
    now[catalogue.described.findIndex((it) => it.name === name || it.path === name)]?.name ?? name;
  const { scenario, rules } = setup.peek();
  if ([scenario ?? "", ...rules].every((it) => current(it) === it)) return;
  setup.value = { scenario: scenario && current(scenario), rules: rules.map(current) };
});

let stopDescribing = () => {};
/** Whatever needs the engine next will say what is wrong with it, so no problem here is shown. */
const describing = new Task<void>();

/** The user's files. They are read again after each change, but only while a screen shows them. */
export const own = signal<FileInfo[]>([], {
  watched() {
    stopDescribing = effect(() => {
      const names = [...files.value.keys()].sort();
      describing.replace((cancelled) => describe(names, cancelled));
    });
  },
  unwatched: () => stopDescribing(),
});

async function describe(names: string[], cancelled: AbortSignal): Promise<void> {
  const found = await enqueue("library.describe", { names }, { engine: readyEngine(), cancelled });
  if (!cancelled.aborted) own.value = found;
}

/** The user's files of one sort, and then those that ship. */
export const filesOfSort = (sort: FileInfo["sort"]): FileInfo[] =>
  [...own.value, ...shipped.value].filter((it) => it.sort === sort);

export const described = (name: string | null): FileInfo | undefined =>
  [...own.value, ...shipped.value].find((it) => it.name === name);

export const titlesOf = (names: string[]): string[] =>
  names.map((it) => described(it)?.title ?? it);

/** Those of the house rules that are for the game of this title, or for any. */
export const houseRulesFor = (game: string | null): FileInfo[] =>
  filesOfSort("house rule").filter((it) => it.game === null || it.game === game);

/** Such of the chosen house rules as fit that scenario's game. */
export function rulesFitting(scenario: string): string[] {
  const { scenario: chosen, rules } = setup.peek();
  const fitting = houseRulesFor(described(scenario)?.game ?? null).map((it) => it.name);
  return rules.filter((it) => scenario === chosen || fitting.includes(it));
}

export function chooseScenario(scenario: string): void {
  setup.value = { scenario, rules: rulesFitting(scenario) };
}

/** Whether it ships, and one side nearly always wins it. */
export const isOneSided = (scenario: string): boolean => ONE_SIDED.includes(scenario);

/** Deletes one of the user's files, which is then no longer chosen. */
export async function deleteFile(name: string): Promise<void> {
  const { scenario, rules } = setup.peek();
  setup.value =
    scenario === name
      ? { scenario: null, rules: [] }
      : { scenario, rules: rules.filter((it) => it !== name) };
  await removeFile(name);
}
