// Calls wait here for their engine. So one that is no longer wanted by then is never made, and
// cancelling one never ends another.

import {
  type Call,
  type CallOptions,
  type Engine,
  type Given,
  readyEngine,
  sideEngine,
  studyEngine,
} from "./engine";

/** Stopping the engine costs seconds, so work that is no longer wanted gets this long to end. */
const GRACE_MS = 1500;

export interface JobOptions extends CallOptions {
  engine?: Engine;
  cancelled?: AbortSignal;
  /** It is short, so once it has begun it is left to end. */
  isBrief?: boolean;
  /** Told which engine has taken it up. */
  onBegin?: (engine: Engine) => void;
}

function restart(): void {
  studyEngine.stop();
  studyEngine.prepare();
}

async function runJob<T>(engine: Engine, call: () => Promise<T>, options: JobOptions): Promise<T> {
  const { cancelled, isBrief, onBegin, onProgress } = options;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const stopSoon = () => {
    if (engine === studyEngine && !isBrief) timer = setTimeout(restart, GRACE_MS);
  };
  cancelled?.throwIfAborted();
  onBegin?.(engine);
  const worker = await engine.worker();
  if (onProgress) await worker.lendWebAssembly();
  cancelled?.throwIfAborted();
  cancelled?.addEventListener("abort", stopSoon);
  return call().finally(() => {
    cancelled?.removeEventListener("abort", stopSoon);
    clearTimeout(timer);
  });
}

const lastJobs = new Map<Engine, Promise<unknown>>();
/** The calls that fight battles, and are under way or waiting. */
const fighting = new Set<Promise<unknown>>();

/** For a call that fights no battles. It need not wait for the study engine to load. */
function freeEngine(): Engine {
  if (fighting.size) return sideEngine;
  studyEngine.prepare();
  return studyEngine.loaded.peek() === 1 ? studyEngine : readyEngine();
}

/**
 * A call after those before it, by default on the study engine. One with `onProgress` fights
 * battles, which may take minutes, so the side engine answers the others meanwhile.
 */
export function enqueue<N extends Call>(name: N, given: Given<N>, options: JobOptions) {
  const { engine = options.onProgress ? studyEngine : freeEngine() } = options;
  const before = lastJobs.get(engine) ?? Promise.resolve();
  const job = before.then(() => runJob(engine, () => engine.call(name, given, options), options));
  const forget = () => fighting.delete(job);
  lastJobs.set(engine, job.then(forget, forget));
  if (options.onProgress) fighting.add(job);
  options.cancelled?.addEventListener("abort", forget);
  return job;
}
