// Studies queue for the study engine, so that cancelling one never ends another.

import { type CallOptions, type Engine, Stopped, sideEngine, studyEngine } from "./engine";

/** Stopping the engine costs seconds, so work that is no longer wanted gets this long to end. */
const GRACE_MS = 1500;

interface JobOptions extends CallOptions {
  cancelled?: AbortSignal;
  /** Told which engine has taken it up, when it begins. */
  onBegin?: (engine: Engine) => void;
}

/** Loads the study engine ahead of need. If that fails, the first study will say so. */
export const prepareToStudy = (): void => void studyEngine.worker().catch(() => {});

function restart(): void {
  studyEngine.stop();
  prepareToStudy();
}

async function runJob<T>(
  engine: Engine,
  name: string,
  given: object,
  options: JobOptions,
): Promise<T> {
  const { cancelled, onBegin, onProgress } = options;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const stopSoon = () => {
    if (engine === studyEngine) timer = setTimeout(restart, GRACE_MS);
  };
  cancelled?.throwIfAborted();
  onBegin?.(engine);
  const worker = await engine.worker();
  if (onProgress) await worker.lendWebAssembly();
  cancelled?.throwIfAborted();
  cancelled?.addEventListener("abort", stopSoon);
  try {
    return await engine.call<T>(name, given, options);
  } finally {
    cancelled?.removeEventListener("abort", stopSoon);
    clearTimeout(timer);
  }
}

const lastJobs = new Map<Engine, Promise<unknown>>();
/** The calls that fight battles, and are under way or waiting. */
const fighting = new Set<Promise<unknown>>();

/**
 * A call after those before it. Cancelled, it throws `Stopped` at once. One with `onProgress`
 * fights battles, which may take minutes, so the side engine answers the others meanwhile.
 */
export function enqueue<T>(name: string, given: object, options: JobOptions = {}): Promise<T> {
  const engine = fighting.size && !options.onProgress ? sideEngine : studyEngine;
  const before = lastJobs.get(engine) ?? Promise.resolve();
  const job = before.then(() => runJob<T>(engine, name, given, options));
  lastJobs.set(
    engine,
    job.catch(() => {}),
  );
  if (options.onProgress) fighting.add(job);
  return new Promise<T>((resolve, reject) => {
    const stopped = () => reject(new Stopped());
    if (options.cancelled?.aborted) stopped();
    options.cancelled?.addEventListener("abort", stopped);
    job.then(resolve, reject);
  }).finally(() => fighting.delete(job));
}
