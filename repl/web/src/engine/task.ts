// The one way to wait for an engine: `useAction` for what a control does, and `useQuery` for what
// a screen shows. A `Task` that is kept outside any screen goes on behind them.

import { batch, signal } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { Problem } from "./problem";

export type Work<T> = (cancelled: AbortSignal) => Promise<T>;

/** Work, and what came of it. The last `result` stands until there is another, or a `problem`. */
export class Task<T = unknown> {
  readonly busy = signal(false);
  readonly result = signal<T | null>(null);
  readonly problem = signal<Problem | null>(null);
  readonly wasCancelled = signal(false);
  private control = new AbortController();
  private dependencies: unknown[] | null = null;

  /** Beside any work that is under way. */
  run = (work: Work<T>): Promise<void> => {
    this.problem.value = null;
    return this.follow(work);
  };

  /** In place of any work that is under way. Its answer is good while the `dependencies` last. */
  replace(work: Work<T>, dependencies: unknown[] | null = null): Promise<void> {
    this.abort();
    this.dependencies = dependencies;
    return this.follow(work);
  }

  restsOn(dependencies: unknown[]): boolean {
    const own = this.dependencies;
    return own?.length === dependencies.length && own.every((it, at) => it === dependencies[at]);
  }

  cancel = (): void => {
    this.abort();
    this.settle(null, null, true);
  };

  /** Any work that is under way goes on. */
  forget = (): void => {
    this.result.value = this.problem.value = null;
  };

  clear = (): void => {
    this.abort();
    this.dependencies = null;
    this.settle(null, null);
  };

  private abort(): void {
    this.control.abort();
    this.control = new AbortController();
  }

  private async follow(work: Work<T>): Promise<void> {
    const cancelled = this.control.signal;
    this.busy.value = true;
    this.wasCancelled.value = false;
    try {
      const result = await work(cancelled);
      if (!cancelled.aborted) this.settle(result, null);
    } catch (error) {
      if (!cancelled.aborted) this.settle(null, Problem.from(error));
    }
  }

  private settle(result: T | null, problem: Problem | null, wasCancelled = false): void {
    batch(() => {
      this.result.value = result;
      this.problem.value = problem;
      this.wasCancelled.value = wasCancelled;
      this.busy.value = false;
    });
  }
}

/** What came of it is forgotten once anything that it was `about` has changed. */
export function useAction<T>(...about: unknown[]): Task<T> {
  const task = useMemo(() => new Task<T>(), []);
  useLayoutEffect(task.forget, about);
  return task;
}

interface QueryOptions<T> {
  /** How many milliseconds the dependencies must keep still. */
  pause?: number;
  /** While this is so, nothing is asked, and the last answer stands. */
  hold?: boolean;
  /** When this changes, the last answer goes at once. */
  topic?: unknown[];
  /** One that outlives the component. It is not asked again for what it has already. */
  task?: Task<T>;
}

/** Does the work afresh whenever its `dependencies` change. With no work, there is no answer. */
export function useQuery<T>(
  work: Work<T> | null,
  dependencies: unknown[],
  options: QueryOptions<T> = {},
): Task<T> {
  const own = useMemo(() => new Task<T>(), options.topic ?? []);
  const { pause, hold, task = own } = options;
  useLayoutEffect(() => own.clear, [own]);
  useLayoutEffect(() => {
    if (!work) return task.clear();
    const ask = () => void (hold || task.restsOn(dependencies) || task.replace(work, dependencies));
    if (!pause) return ask();
    const timer = setTimeout(ask, pause);
    return () => clearTimeout(timer);
  }, [task, !work, hold, ...dependencies]);
  return task;
}
