// Brings the page to life: the user's files, the table's engine, and the battle that was in hand.

import { signal } from "@preact/signals";
import { tableEngine } from "../engine/engine";
import { Problem } from "../engine/problem";
import { latestBattle, resumeBattle, storedBattles } from "../store/battle";
import { loadFiles } from "../store/files";

export const started = signal(false);
export const startingProblem = signal<Problem | null>(null);

export async function start(): Promise<void> {
  try {
    await loadFiles();
    await tableEngine.worker();
    const latest = (await storedBattles()).find((it) => it.name === latestBattle.peek());
    if (latest) await resumeBattle(latest.name);
  } catch (error) {
    startingProblem.value = Problem.from(error);
  }
  started.value = true;
  // Without these the page still works, though not offline.
  navigator.serviceWorker?.register("offline.js").catch(() => {});
  navigator.storage?.persist?.().catch(() => {});
}
