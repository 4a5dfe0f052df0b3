// The replay in hand. It keeps its place while the user is on another screen.

import { batch, signal } from "@preact/signals";
import type { ReplayOutline, ReplayRequest, Step } from "bridge";
import { sideEngine } from "../../engine/engine";
import { Task } from "../../engine/task";
import { adoptBattle, battleData } from "../../store/battle";
import { download, encoded, files } from "../../store/files";

/** One that ships has no `data`. One that `isStored` in this browser may have gone on since. */
export interface Source {
  name: string;
  data: Uint8Array | null;
  isStored?: boolean;
}

export interface Viewing {
  source: Source;
  wanted: ReplayRequest;
  /** The user's files as they were when it was worked out. */
  ownFiles: unknown;
  outline: ReplayOutline;
}

export const viewing = signal<Viewing | null>(null);
export const step = signal<Step | null>(null);
/** The number of the step that is wanted. `step` follows as soon as it can. */
export const place = signal(0);
export const stepping = new Task();

let latestKey = 0;

const filesFor = ({ name, data }: Source) => ({ files: data ? { [name]: data } : {} });

const stepOf = ({ source, wanted }: Pick<Viewing, "source" | "wanted">, number: number) =>
  sideEngine.call("replay.step", { wanted, number }, filesFor(source));

/** Opens it near the step `at`. If it throws, the replay in hand is as it was. */
export async function view(source: Source, rules: string[] = [], at = 0): Promise<void> {
  const wanted = { file: source.name, rules, key: ++latestKey };
  const opening = { source, wanted, ownFiles: files.peek() };
  const outline = await sideEngine.call("replay.outline", { wanted }, filesFor(source));
  const number = Math.min(at, outline.commands.length);
  const first = await stepOf(opening, number);
  if (wanted.key !== latestKey) return;
  batch(() => {
    viewing.value = { ...opening, outline };
    step.value = first;
    place.value = number;
    stepping.problem.value = null;
  });
}

/** However fast the slider moves, the engine is asked for one step at a time, and for the latest. */
async function follow(): Promise<void> {
  const now = viewing.peek();
  if (!now || step.peek()?.number === place.peek()) return;
  const next = await stepOf(now, place.peek());
  if (now === viewing.peek()) step.value = next;
  return follow();
}

export function goToStep(number: number): void {
  place.value = Math.max(0, Math.min(number, viewing.peek()?.outline.commands.length ?? 0));
  if (!stepping.busy.peek()) stepping.run(follow);
}

const stemOf = ({ source }: Viewing) => source.name.replace(/(\.battle)?\.\w+$/, "");
const upTo = ({ source, wanted }: Viewing, number: number) =>
  sideEngine.call("replay.branch", { wanted, number }, filesFor(source));

/** Puts the battle so far on the table, as a new one. */
export async function branch(now: Viewing): Promise<void> {
  const text = await upTo(now, place.peek());
  await adoptBattle(`${stemOf(now)}-branch.battle`, encoded(text));
}

/** As it stands; or, if it has been deleted, as it was. */
export async function latest(source: Source): Promise<Source> {
  if (!source.isStored) return source;
  return { ...source, data: await battleData(source.name).catch(() => source.data) };
}

export async function downloadReplay(now: Viewing): Promise<void> {
  const isWhatIf = now.wanted.rules.length > 0;
  const data =
    (!isWhatIf && (await latest(now.source)).data) ||
    (await upTo(now, now.outline.commands.length));
  download(`${stemOf(now)}${isWhatIf ? "-what-if" : ""}.battle`, data);
}
