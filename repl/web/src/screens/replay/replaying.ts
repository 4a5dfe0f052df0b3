// The replay in hand. It keeps its place while the user is on another screen.

import { batch, signal } from "@preact/signals";
import { sideEngine } from "../../engine/engine";
import { type Block, Problem } from "../../engine/problem";
import { adoptBattle } from "../../store/battle";
import { download, files } from "../../store/files";
import type { StatusAnswer } from "../../store/standing";

/** One that ships has no `data`. */
export interface Source {
  name: string;
  data: Uint8Array | null;
}

// These three are as in `bridge/replay.py`.

interface Wanted {
  file: string;
  rules: string[];
  key: number;
}

export interface ReplayOutline {
  title: string;
  game: string;
  rules: string[];
  commands: { typed: string; differs: boolean }[];
  faults: Block[];
  what_if: Block[];
  refused: number;
}

export interface Step {
  number: number;
  status: StatusAnswer;
  before: StatusAnswer | null;
  working: Block[];
  was: Block[];
  why: Block[];
}

export interface Viewing {
  source: Source;
  wanted: Wanted;
  /** The user's files as they were when it was worked out. */
  ownFiles: unknown;
  outline: ReplayOutline;
}

export const viewing = signal<Viewing | null>(null);
export const step = signal<Step | null>(null);
/** The number of the step that is wanted. `step` follows as soon as it can. */
export const place = signal(0);
export const stepProblem = signal<Problem | null>(null);

let latestKey = 0;

function call<T>(name: string, of: Pick<Viewing, "source" | "wanted">, given = {}): Promise<T> {
  const { source, wanted } = of;
  const files = source.data ? { [source.name]: source.data } : {};
  return sideEngine.call(`replay.${name}`, { wanted, ...given }, { files });
}

/** Opens it near the step `at`. If it throws, the replay in hand is as it was. */
export async function view(source: Source, rules: string[] = [], at = 0): Promise<void> {
  const wanted = { file: source.name, rules, key: ++latestKey };
  const opening = { source, wanted, ownFiles: files.peek() };
  const outline = await call<ReplayOutline>("outline", opening);
  const number = Math.min(at, outline.commands.length);
  const first = await call<Step>("step", opening, { number });
  if (wanted.key !== latestKey) return;
  batch(() => {
    viewing.value = { ...opening, outline };
    step.value = first;
    place.value = number;
    stepProblem.value = null;
  });
}

let following = false;

/** However fast the slider moves, the engine is asked for one step at a time, and for the latest. */
async function follow(): Promise<void> {
  if (following) return;
  following = true;
  try {
    for (
      let now = viewing.peek();
      now && step.peek()?.number !== place.peek();
      now = viewing.peek()
    ) {
      const next = await call<Step>("step", now, { number: place.peek() });
      if (now === viewing.peek()) step.value = next;
    }
    stepProblem.value = null;
  } catch (error) {
    stepProblem.value = Problem.from(error);
  }
  following = false;
}

export function goToStep(number: number): void {
  place.value = Math.max(0, Math.min(number, viewing.peek()?.outline.commands.length ?? 0));
  follow();
}

const stemOf = ({ source }: Viewing) => source.name.replace(/(\.battle)?\.\w+$/, "");
const upTo = (now: Viewing, number: number) => call<string>("branch", now, { number });

/** Puts the battle so far on the table, as a new one. */
export async function branch(now: Viewing): Promise<void> {
  const text = await upTo(now, place.peek());
  await adoptBattle(`${stemOf(now)}-branch.battle`, new TextEncoder().encode(text));
}

export async function downloadReplay(now: Viewing): Promise<void> {
  const isWhatIf = now.wanted.rules.length > 0;
  const data = (!isWhatIf && now.source.data) || (await upTo(now, now.outline.commands.length));
  download(`${stemOf(now)}${isWhatIf ? "-what-if" : ""}.battle`, data);
}
