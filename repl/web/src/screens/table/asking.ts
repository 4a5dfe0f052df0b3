// How the table's controls reach its engine.

import { effect } from "@preact/signals";
import type { FieldSpec } from "bridge";
import { type Call, type Given, tableEngine } from "../../engine/engine";
import { Problem } from "../../engine/problem";
import { Task, useQuery } from "../../engine/task";
import { asking, give, playing, standing } from "../../store/battle";

/** What went wrong outside any command. A command's own mistakes go in the log. */
export const tableAction = new Task();

effect(() => {
  standing.value;
  tableAction.forget();
});

/** Part of a word of a command: a name or a value, to be quoted; or, in a list, text as it is. */
export type Part = Given<"orders.why">["about"][number];

/** Numbers may be dice or formulas, and lists and records have their own signs. */
export const partOf = ({ sort }: FieldSpec, text: string): Part =>
  sort === "number" || sort === "literal" ? [text.trim()] : text;

/** Whether a command is under way, so that no other should be begun. */
export const isBusy = (): boolean => asking.value !== null || playing.value;

/** Gives a built-in command, however the game would have it spelt. */
export const giveBuiltIn = async (verb: string, ...words: Part[][]) =>
  give(await tableEngine.call("orders.line", { verb, words }));

/** As `giveBuiltIn`, for a dialog that hides the log: a mistake is thrown as well. */
export async function correct(verb: string, ...words: Part[][]): Promise<void> {
  const last = (await giveBuiltIn(verb, ...words)).entries.at(-1);
  if (last && !last.ok) throw new Problem(last.blocks);
}

/** Asks again whenever the battle moves on. Meanwhile, the last answer on this `topic` stands. */
export function useTableQuery<N extends Call>(name: N, given: Given<N> | null, topic?: unknown) {
  const work = given && (() => tableEngine.call(name, given));
  const options = { hold: isBusy() || !standing.value, topic: [topic, !given] };
  return useQuery(work, [JSON.stringify(given), standing.value], options);
}
