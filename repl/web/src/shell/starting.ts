// Brings the page to life: the user's files, the table's engine, and the battle that was in hand.

import { signal } from "@preact/signals";
import { tableEngine } from "../engine/engine";
import { Task } from "../engine/task";
import { battleOfThisTab, resumeBattle } from "../store/battle";
import { loadFiles } from "../store/files";
import { storedBattles } from "../store/stored";
import { keepOffline } from "./offline";
import { replaceScreen, route } from "./route";

export const started = signal(false);
export const startingUp = new Task();

let starting = Promise.resolve();

/** For a screen that is shown while the engine is still loading. */
export const untilStarted = (): Promise<void> => starting;

/** A reloaded tab has its own battle again. A new one takes the latest, unless that is over. */
async function takeUpBattle(): Promise<void> {
  const [own, stored] = [battleOfThisTab(), await storedBattles()];
  const battle = own === undefined ? stored[0] : stored.find((it) => it.name === own);
  const wanted = route.peek().screen === "table";
  if (!battle || (!own && !wanted && battle.summary?.outcome)) return;
  if (!location.hash) replaceScreen("table");
  try {
    await resumeBattle(battle.name);
  } catch (error) {
    if (route.peek().screen === "table") replaceScreen("battles");
    if (own || wanted) throw error;
  }
}

async function load(): Promise<void> {
  await startingUp.run(() => Promise.all([tableEngine.worker(), loadFiles().then(takeUpBattle)]));
  started.value = true;
  keepOffline();
}

export function start(): void {
  starting = load();
}
