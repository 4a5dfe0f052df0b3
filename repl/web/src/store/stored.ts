// The battles that this browser has, and a note of each to list it by.

import type { BattleStatus, Unfinished } from "bridge";
import { battlesFolder, isLocked } from "../engine/battleFile";
import { tableEngine } from "../engine/engine";
import { Problem } from "../engine/problem";
import { sameBytes } from "./files";
import { note, recall } from "./remembered";

/**
 * `ownRules` stays out of the transcript: a stranger's must not name the user's files. They are
 * named as in the battle, and `renamed` gives the name that any of them has been given since.
 */
export interface Summary {
  title: string;
  played: number;
  outcome: string | null;
  ownRules: string[];
  renamed?: Record<string, string>;
  unfinished?: Unfinished | null;
}

export interface StoredBattle {
  name: string;
  /** Null for one that the browser would not store. */
  modified: number | null;
  summary: Summary | null;
}

export const inAnotherTab = (name: string) =>
  Problem.saying(`${name} is open in another tab. Close that one first.`);

export const summaryOf = (name: string) => recall<Summary | null>(`battle ${name}`, null);

export function summarise(name: string, now: BattleStatus, unfinished: Unfinished | null): void {
  const [{ title, outcome }, old] = [now.status, summaryOf(name)];
  // `undo` may bring back a rule file that is out of force now.
  const ownRules = [...new Set([...(old?.ownRules ?? []), ...now.own_rules])];
  const summary: Summary = { ...old, title, played: now.played, outcome, ownRules, unfinished };
  note(`battle ${name}`, summary);
}

/** The name that each of a battle's own rule files has now, by its name in the battle. */
export const ownRulesOf = (summary: Summary | null): Record<string, string> =>
  Object.fromEntries((summary?.ownRules ?? []).map((it) => [it, summary?.renamed?.[it] ?? it]));

/** The names by which stored battles know the user's rule files, past and present. */
export async function ruleNamesInBattles(): Promise<string[]> {
  return (await storedBattles()).flatMap((it) => Object.entries(ownRulesOf(it.summary)).flat());
}

/** Gives the battles that have had that file in force. */
export async function noteRename(old: string, name: string): Promise<string[]> {
  const following = [];
  for (const { name: battle, summary } of await storedBattles()) {
    const known = Object.entries(ownRulesOf(summary)).filter(([, now]) => now === old);
    if (!known.length) continue;
    const renamed = { ...summary?.renamed, ...Object.fromEntries(known.map(([it]) => [it, name])) };
    note(`battle ${battle}`, { ...summary, renamed });
    following.push(battle);
  }
  return following;
}

export const forgetSummary = (name: string) => note(`battle ${name}`, undefined);

async function storedFiles(): Promise<File[]> {
  const found: (File | null)[] = [];
  try {
    for await (const handle of (await battlesFolder()).values()) {
      // Another tab may have just deleted it.
      if (handle.kind === "file") found.push(await handle.getFile().catch(() => null));
    }
  } catch {
    // Storage is refused. The first battle to be started will say so.
  }
  return found.filter((it): it is File => Boolean(it?.size));
}

/** The latest first. */
export async function storedBattles(): Promise<StoredBattle[]> {
  const stored = (await storedFiles()).sort((a, b) => b.lastModified - a.lastModified);
  const times = new Map<string, number | null>();
  for (const name of tableEngine.unstored.peek().keys()) times.set(name, null);
  for (const it of stored) if (!times.has(it.name)) times.set(it.name, it.lastModified);
  return [...times].map(([name, modified]) => ({ name, modified, summary: summaryOf(name) }));
}

/** Its `.battle` file. That needs no engine, unless the engine has the only whole copy. */
export async function readBattle(name: string): Promise<Uint8Array> {
  const unstored = tableEngine.unstored.peek().has(name);
  const held = unstored && (await (await tableEngine.worker()).read(name));
  if (held) return held;
  const file = (await storedFiles()).find((it) => it.name === name);
  if (!file) throw Problem.saying(`${name} is no longer in this browser's storage.`);
  return new Uint8Array(await file.arrayBuffer());
}

/** The name of a stored battle that is just this file. */
export async function storedAs(data: Uint8Array): Promise<string | undefined> {
  for (const file of await storedFiles()) {
    if (file.size !== data.length) continue;
    if (sameBytes(new Uint8Array(await file.arrayBuffer()), data)) return file.name;
  }
}

export async function removeStored(name: string): Promise<void> {
  try {
    await (await battlesFolder()).removeEntry(name);
  } catch (error) {
    if (isLocked(error)) throw inAnotherTab(name);
    if ((await storedFiles()).some((it) => it.name === name)) throw error;
  }
  forgetSummary(name);
}
