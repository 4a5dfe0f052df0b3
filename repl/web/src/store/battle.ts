// The battle in hand. The worker has stored each command by the time that it is shown here.

import { batch, signal } from "@preact/signals";
import type { BattleStatus, ChoiceData, LogEntry, Reply, RollData } from "bridge";
import type { Remote } from "comlink";
import { type Given, tableEngine } from "../engine/engine";
import { Problem } from "../engine/problem";
import type { EngineWorker } from "../engine/worker";
import { download, files, freeName } from "./files";
import { note, onNoteElsewhere, recall } from "./remembered";
import {
  forgetSummary,
  inAnotherTab,
  ownRulesOf,
  readBattle,
  removeStored,
  storedBattles,
  summarise,
  summaryOf,
} from "./stored";

const MOST_ENTRIES = 500;

/** Its file's name. */
export const battleName = signal<string | null>(null);
export const standing = signal<BattleStatus | null>(null);
export const log = signal<LogEntry[]>([]);
/** What a command is waiting to be told, with its story so far. */
export const asking = signal<{ question: RollData | ChoiceData; soFar: LogEntry | null } | null>(
  null,
);
/** Whether a long command, such as `auto to end`, is under way. */
export const playing = signal(false);

function show(reply: Reply): Reply {
  const name = battleName.peek();
  if (name && reply.standing) summarise(name, reply.standing, reply.unfinished);
  batch(() => {
    standing.value = reply.standing;
    log.value = [...log.peek(), ...reply.entries].slice(-MOST_ENTRIES);
    asking.value = reply.question && { question: reply.question, soFar: reply.so_far };
    playing.value = reply.paused;
  });
  return reply;
}

/** Sees a command through, however often it pauses. */
async function follow(call: Promise<Reply>): Promise<Reply> {
  const reply = show(await call);
  return reply.paused ? follow(tableEngine.call("battle.proceed", {})) : reply;
}

/** The computer searches in native code, which is loaded only for a battle that it plays. */
async function readyToThink(isWanted = Boolean(standing.peek()?.computer.length)): Promise<void> {
  if (isWanted) await (await tableEngine.worker()).lendWebAssembly();
}

export async function give(line: string): Promise<Reply> {
  await readyToThink(/^\W*comp/i.test(line) || undefined);
  return follow(tableEngine.call("battle.give", { line }));
}

export const answer = (text: string) =>
  follow(readyToThink().then(() => tableEngine.call("battle.answer", { text })));
export const cancel = () => follow(tableEngine.call("battle.cancel", {}));

/** Keeps one side's numbers off the table, or nobody's; or all secrets but the `viewer`'s. */
export async function hide(side: string | null, viewer: string | null = null): Promise<void> {
  const reply = await tableEngine.call("battle.hide", { side, viewer });
  batch(() => {
    log.value = [];
    show(reply);
  });
}

/** The battle that this tab had in hand before a reload. Undefined in a new tab. */
export const battleOfThisTab = () =>
  recall<string | null | undefined>("battle", undefined, "sessionStorage");

let lastChange: Promise<unknown> = Promise.resolve();

/** Makes one change of battle at a time. Whether or not it works, the worker is told the result. */
function changing(work: (worker: Remote<EngineWorker>) => Promise<void>): Promise<void> {
  const change = lastChange.then(async () => {
    const worker = await tableEngine.worker();
    try {
      await work(worker);
    } catch (error) {
      await settle(battleName.peek());
      throw error;
    }
  });
  lastChange = change.catch(() => {});
  return change;
}

async function settle(name: string | null): Promise<void> {
  tableEngine.unstored.value = await (await tableEngine.worker()).settle(name);
}

async function takeUp(name: string | null, reply: Reply | null): Promise<void> {
  await settle(name);
  note("battle", name, "sessionStorage");
  batch(() => {
    battleName.value = name;
    standing.value = asking.value = null;
    playing.value = false;
    log.value = [];
    if (reply) show(reply);
  });
}

async function putDown(): Promise<void> {
  await tableEngine.call("battle.close", {});
  await takeUp(null, null);
}

async function claimName(
  worker: Remote<EngineWorker>,
  after: string,
  data: Uint8Array | null,
): Promise<string> {
  const stem = after.replace(/^.*\/|(\.battle)?\.\w+$/g, "");
  const taken = [...(await storedBattles()).map((it) => it.name), ...files.peek().keys()];
  for (;;) {
    const name = freeName(`${stem || "battle"}.battle`, taken);
    if (await worker.claim(name, data)) {
      forgetSummary(name);
      navigator.storage?.persist?.().catch(() => {}); // Some browsers ask, so not before now.
      return name;
    }
    taken.push(name);
  }
}

/** With the command that was at a question, if one was. */
async function resumed(file: string): Promise<Reply> {
  const summary = summaryOf(file);
  const reply = await tableEngine.call("battle.resume", { file, own_rules: ownRulesOf(summary) });
  if (!summary?.unfinished) return reply;
  await readyToThink(Boolean(reply.standing?.computer.length));
  const retaken = await tableEngine.call("battle.retake", { unfinished: summary.unfinished });
  return { ...retaken, entries: [...reply.entries, ...retaken.entries] };
}

/** For when one of its rule files has been renamed. It does nothing unless that is in hand. */
export const reopenBattle = (file: string): Promise<void> =>
  changing(async () => {
    if (file === battleName.peek()) await takeUp(file, await resumed(file));
  });

// Another tab changes the summary of a battle that this one holds only to note a new name.
onNoteElsewhere((key) => {
  const name = battleName.peek();
  if (name && key === `battle ${name}`) void reopenBattle(name);
});

// If any of the next three fails, the battle in hand is as it was, and nothing has been stored.

type Opponent = Pick<Given<"battle.start">, "computer" | "strength">;

export const startBattle = (
  scenario: string,
  rules: string[],
  seed = "",
  opponent: Opponent = { computer: null, strength: "normal" },
): Promise<void> =>
  changing(async (worker) => {
    const file = await claimName(worker, scenario, null);
    await takeUp(
      file,
      await tableEngine.call("battle.start", { scenario, rules, file, seed, ...opponent }),
    );
  });

export const resumeBattle = (file: string): Promise<void> =>
  changing(async (worker) => {
    if (file === battleName.peek()) return;
    if (!(await worker.hold(file))) throw inAnotherTab(file);
    await takeUp(file, await resumed(file));
  });

/** Carries on from a transcript, as a new battle. It replaces none that is stored. */
export const adoptBattle = (name: string, data: Uint8Array): Promise<void> =>
  changing(async (worker) => {
    const file = await claimName(worker, name, data);
    await takeUp(file, await resumed(file));
  });

export const deleteBattle = (name: string): Promise<void> =>
  changing(async (worker) => {
    if (name === battleName.peek()) await putDown();
    await worker.release(name);
    await removeStored(name);
    await settle(battleName.peek()); // There may be room now for one that had none.
  });

export const storeBattlesAgain = (): Promise<void> => changing(() => settle(battleName.peek()));

/** The battle in hand, as its `.battle` file. */
export async function transcript(): Promise<Uint8Array> {
  const name = battleName.peek();
  const data = name && (await (await tableEngine.worker()).read(name));
  if (!data) throw Problem.saying("No battle is open.");
  return data;
}

/** The battle in hand, or any other that this browser has. */
export const battleData = (name: string): Promise<Uint8Array> =>
  name === battleName.peek() ? transcript() : readBattle(name);

export const downloadBattle = async (name: string) => download(name, await battleData(name));
