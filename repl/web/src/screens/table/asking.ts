// How the table's controls reach its engine.

import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { tableEngine } from "../../engine/engine";
import { Problem } from "../../engine/problem";
import { asking, give, playing, standing } from "../../store/battle";
import type { BattleStatus } from "../../store/standing";
import type { Part } from "./offers";

/** What went wrong outside any command. A command's own mistakes go in the log. */
export const trouble = signal<Problem | null>(null);

export async function attempt(work: () => Promise<unknown>): Promise<void> {
  trouble.value = null;
  try {
    await work();
  } catch (error) {
    trouble.value = Problem.from(error);
  }
}

/** Whether a command is under way, so that no other should be begun. */
export const isBusy = (): boolean => asking.value !== null || playing.value;

/** Gives a built-in command, however the game would have it spelt. */
export const giveBuiltIn = async (verb: string, ...words: Part[][]) =>
  give(await tableEngine.call<string>("orders.line", { verb, words }));

/** As `giveBuiltIn`, for a dialog that hides the log: a mistake is thrown as well. */
export async function correct(verb: string, ...words: Part[][]): Promise<void> {
  const last = (await giveBuiltIn(verb, ...words)).entries.at(-1);
  if (last && !last.ok) throw new Problem(last.blocks);
}

export interface Answered<T> {
  value: T | null;
  problem: Problem | null;
  /** How the battle stood when it was asked. */
  now: BattleStatus | null;
}

const NO_REPLY = { value: null, problem: null, now: null };

/** Asks again whenever the battle moves on. Meanwhile, the last reply about this `topic` stands. */
export function useReply<T>(
  call: string,
  given: object | null,
  topic: unknown = null,
): Answered<T> {
  const [reply, setReply] = useState<Answered<T> & { topic?: unknown }>(NO_REPLY);
  const [now, busy] = [standing.value, isBusy()];
  useEffect(() => {
    if (!given || !now || busy) return;
    let wanted = true;
    tableEngine.call<T>(call, given).then(
      (value) => wanted && setReply({ value, problem: null, now, topic }),
      (error) => wanted && setReply({ value: null, problem: Problem.from(error), now, topic }),
    );
    return () => {
      wanted = false;
    };
  }, [JSON.stringify(given), topic, now, busy]);
  return given && reply.topic === topic ? reply : NO_REPLY;
}
