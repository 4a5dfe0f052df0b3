// A study and its latest result. It lives outside any screen, so it goes on behind them.

import { batch, signal } from "@preact/signals";
import { type Engine, Stopped } from "../../engine/engine";
import { Problem } from "../../engine/problem";
import { enqueue } from "../../engine/queue";
import { files as ownFiles } from "../../store/files";

export interface Request {
  call: string;
  given: object;
  files?: Record<string, Uint8Array>;
  /** What it is a study of, to be shown with its result. */
  about?: string;
  /** For a call that fights battles: how many, or null if it decides that as it goes. */
  battles?: number | null;
}

interface Result<T> {
  value: T;
  about: string;
  /** The user's files, as they were when it began. */
  files: ReadonlyMap<string, Uint8Array>;
}

export class Job<T> {
  readonly busy = signal(false);
  /** What is working on it. Null while it waits for its turn. */
  readonly engine = signal<Engine | null>(null);
  readonly fought = signal(0);
  readonly battles = signal<number | null>(null);
  readonly result = signal<Result<T> | null>(null);
  readonly problem = signal<Problem | null>(null);
  readonly wasCancelled = signal(false);
  private latest = new AbortController();

  /** It replaces any that is under way. */
  async start(request: () => Request | Promise<Request>): Promise<void> {
    this.drop();
    const { signal: cancelled } = this.latest;
    this.busy.value = true;
    try {
      const { about = "", ...wanted } = await request();
      const files = ownFiles.peek();
      const value = await this.run(wanted, cancelled);
      this.result.value = { value, about, files };
    } catch (error) {
      if (cancelled.aborted) return;
      this.result.value = null;
      if (error instanceof Stopped) this.wasCancelled.value = true;
      else this.problem.value = Problem.from(error);
    }
    this.busy.value = false;
  }

  private run({ call, given, files, battles }: Request, cancelled: AbortSignal): Promise<T> {
    cancelled.throwIfAborted();
    const onBegin = (engine: Engine) => {
      this.engine.value = engine;
    };
    const count = (fought: number) => {
      if (!cancelled.aborted) this.fought.value = fought;
    };
    this.battles.value = battles ?? null;
    const onProgress = battles === undefined ? undefined : count;
    return enqueue<T>(call, given, { files, cancelled, onBegin, onProgress });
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
      this.engine.value = this.problem.value = null;
      this.fought.value = 0;
      this.busy.value = this.wasCancelled.value = false;
    });
  }
}
