// Studies take turns on the study engine, so that cancelling one never ends another.

import { batch, signal } from "@preact/signals";
import { type CallOptions, Stopped, studyEngine } from "../../engine/engine";
import { Problem } from "../../engine/problem";

/** Stopping the engine costs seconds, so work that is no longer wanted gets this long to end. */
const GRACE_MS = 1500;

export type Stage = "waiting" | "loading" | "working";

interface TurnOptions extends CallOptions {
  cancelled?: AbortSignal;
  onStage?: (stage: Stage) => void;
}

let queue: Promise<unknown> = Promise.resolve();
let queued = 0;

async function takeTurn<T>(name: string, given: object, options: TurnOptions): Promise<T> {
  const { cancelled, onStage } = options;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const stopSoon = () => {
    timer = setTimeout(() => studyEngine.stop(), GRACE_MS);
  };
  cancelled?.throwIfAborted();
  onStage?.("loading");
  await (await studyEngine.worker()).lendWebAssembly();
  cancelled?.throwIfAborted();
  onStage?.("working");
  cancelled?.addEventListener("abort", stopSoon);
  try {
    return await studyEngine.call<T>(name, given, options);
  } finally {
    cancelled?.removeEventListener("abort", stopSoon);
    clearTimeout(timer);
  }
}

/** A call to the study engine, after those before it. Cancelled, it throws `Stopped` at once. */
export function inTurn<T>(name: string, given: object, options: TurnOptions = {}): Promise<T> {
  if (queued++) options.onStage?.("waiting");
  const turn = queue.then(() => takeTurn<T>(name, given, options));
  queue = turn.catch(() => {}).then(() => queued--);
  return new Promise((resolve, reject) => {
    const stopped = () => reject(new Stopped());
    if (options.cancelled?.aborted) stopped();
    options.cancelled?.addEventListener("abort", stopped);
    turn.then(resolve, reject);
  });
}

export interface Request {
  call: string;
  given: object;
  files?: Record<string, Uint8Array>;
  /** What it is a study of, to be shown with its result. */
  about?: string;
  /** For a call that fights battles: how many, or null if it decides that as it goes. */
  battles?: number | null;
}

/** A study and its latest result. It lives outside any screen, so it goes on behind them. */
export class Job<T> {
  readonly stage = signal<Stage | null>(null);
  readonly fought = signal(0);
  readonly battles = signal<number | null>(null);
  readonly result = signal<{ value: T; about: string } | null>(null);
  readonly problem = signal<Problem | null>(null);
  readonly wasCancelled = signal(false);
  private latest = new AbortController();

  /** It replaces any that is under way. */
  async start(request: () => Request | Promise<Request>): Promise<void> {
    this.drop();
    const { signal: cancelled } = this.latest;
    this.stage.value = "working";
    try {
      const { about = "", ...wanted } = await request();
      const value = await this.run(wanted, cancelled);
      this.result.value = { value, about };
    } catch (error) {
      if (cancelled.aborted) return;
      this.result.value = null;
      if (error instanceof Stopped) this.wasCancelled.value = true;
      else this.problem.value = Problem.from(error);
    }
    this.stage.value = null;
  }

  private run({ call, given, files, battles }: Request, cancelled: AbortSignal): Promise<T> {
    const onStage = (stage: Stage) => {
      if (!cancelled.aborted) this.stage.value = stage;
    };
    const count = (fought: number) => {
      if (!cancelled.aborted) this.fought.value = fought;
    };
    this.battles.value = battles ?? null;
    const onProgress = battles === undefined ? undefined : count;
    return inTurn<T>(call, given, { files, cancelled, onStage, onProgress });
  }

  cancel(): void {
    this.drop();
    this.wasCancelled.value = true;
  }

  clear(): void {
    this.drop();
    this.result.value = null;
  }

  private drop(): void {
    this.latest.abort();
    this.latest = new AbortController();
    batch(() => {
      this.stage.value = this.problem.value = null;
      this.fought.value = 0;
      this.wasCancelled.value = false;
    });
  }
}
