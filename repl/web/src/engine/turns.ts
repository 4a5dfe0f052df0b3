// Studies take turns on the study engine, so that cancelling one never ends another.

import { type CallOptions, type Engine, Stopped, sideEngine, studyEngine } from "./engine";

/** Stopping the engine costs seconds, so work that is no longer wanted gets this long to end. */
const GRACE_MS = 1500;

interface TurnOptions extends CallOptions {
  cancelled?: AbortSignal;
  /** Told which engine has taken it up, when its turn comes. */
  onTurn?: (engine: Engine) => void;
}

/** Loads the study engine ahead of need. If that fails, the first study will say so. */
export const prepareToStudy = (): void => void studyEngine.worker().catch(() => {});

function restart(): void {
  studyEngine.stop();
  prepareToStudy();
}

async function takeTurn<T>(
  engine: Engine,
  name: string,
  given: object,
  options: TurnOptions,
): Promise<T> {
  const { cancelled, onTurn, onProgress } = options;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const stopSoon = () => {
    if (engine === studyEngine) timer = setTimeout(restart, GRACE_MS);
  };
  cancelled?.throwIfAborted();
  onTurn?.(engine);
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

const lastTurns = new Map<Engine, Promise<unknown>>();
/** The calls that fight battles, and are under way or waiting. */
const fighting = new Set<Promise<unknown>>();

/**
 * A call after those before it. Cancelled, it throws `Stopped` at once. One with `onProgress`
 * fights battles, which may take minutes, so the side engine answers the others meanwhile.
 */
export function inTurn<T>(name: string, given: object, options: TurnOptions = {}): Promise<T> {
  const engine = fighting.size && !options.onProgress ? sideEngine : studyEngine;
  const before = lastTurns.get(engine) ?? Promise.resolve();
  const turn = before.then(() => takeTurn<T>(engine, name, given, options));
  lastTurns.set(
    engine,
    turn.catch(() => {}),
  );
  if (options.onProgress) fighting.add(turn);
  return new Promise<T>((resolve, reject) => {
    const stopped = () => reject(new Stopped());
    if (options.cancelled?.aborted) stopped();
    options.cancelled?.addEventListener("abort", stopped);
    turn.then(resolve, reject);
  }).finally(() => fighting.delete(turn));
}
