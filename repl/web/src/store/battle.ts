// The battle in hand. The worker has stored each command by the time that it is shown here.

import { batch, signal } from "@preact/signals";
import { tableEngine } from "../engine/engine";
import { battlesFolder } from "../engine/keeper";
import { Problem } from "../engine/problem";
import { download, freeName } from "./files";
import { remembered } from "./remembered";
import type { Entry, Question, Standing, Turn } from "./standing";

const MOST_ENTRIES = 500;

/** Its file's name. */
export const battleName = signal<string | null>(null);
export const standing = signal<Standing | null>(null);
export const log = signal<Entry[]>([]);
/** What a command is waiting to be told, with its story so far. */
export const asking = signal<{ question: Question; soFar: Entry | null } | null>(null);
/** The battle to take up again after a reload. */
export const latestBattle = remembered<string | null>("battle", null);

function show(turn: Turn): Turn {
  batch(() => {
    standing.value = turn.standing;
    log.value = [...log.peek(), ...turn.entries].slice(-MOST_ENTRIES);
    asking.value = turn.question && { question: turn.question, soFar: turn.so_far };
  });
  return turn;
}

export const give = (line: string) => tableEngine.call<Turn>("battle.give", { line }).then(show);
export const answer = (text: string) =>
  tableEngine.call<Turn>("battle.answer", { text }).then(show);
export const cancel = () => tableEngine.call<Turn>("battle.cancel").then(show);

/** The battles in storage, the latest first. */
export async function storedBattles(): Promise<File[]> {
  const found: File[] = [];
  try {
    for await (const handle of (await battlesFolder()).values()) {
      if (handle instanceof FileSystemFileHandle) found.push(await handle.getFile());
    }
  } catch {
    // Storage is refused. The first command to be played will say so.
  }
  return found.filter((it) => it.size).sort((a, b) => b.lastModified - a.lastModified);
}

export async function closeBattle(): Promise<void> {
  await tableEngine.call("battle.close");
  await (await tableEngine.worker()).release();
  batch(() => {
    battleName.value = standing.value = asking.value = null;
    log.value = [];
  });
}

async function takeUp(name: string, open: () => Promise<Turn>): Promise<void> {
  await closeBattle();
  const worker = await tableEngine.worker();
  if (!(await worker.hold(name))) {
    throw Problem.saying(`${name} is open in another tab. Close that one first.`);
  }
  try {
    const turn = await open();
    battleName.value = latestBattle.value = name;
    show(turn);
  } catch (error) {
    await worker.release();
    throw error;
  }
}

async function newName(after: string): Promise<string> {
  const taken = (await storedBattles()).map((it) => it.name);
  return freeName(`${after.replace(/\.\w+$/, "")}.battle`, taken);
}

export async function startBattle(scenario: string, rules: string[], seed?: string): Promise<void> {
  const file = await newName(scenario);
  await takeUp(file, () => tableEngine.call("battle.start", { scenario, rules, file, seed }));
}

export const resumeBattle = (file: string): Promise<void> =>
  takeUp(file, () => tableEngine.call("battle.resume", { file }));

/** Carries on from a transcript, as a new battle. It replaces none that is stored. */
export async function adoptBattle(name: string, data: Uint8Array): Promise<void> {
  const file = await newName(name);
  await takeUp(file, () =>
    tableEngine.call("battle.resume", { file }, { files: { [file]: data } }),
  );
}

/** The battle in hand, as its `.battle` file. */
export async function transcript(): Promise<Uint8Array> {
  const name = battleName.peek();
  if (!name) throw Problem.saying("No battle is open.");
  return (await tableEngine.worker()).read(name);
}

export async function downloadBattle(): Promise<void> {
  download(battleName.peek() ?? "", await transcript());
}
