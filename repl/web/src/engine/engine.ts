// The page's three engines. Each is a Web Worker, started when it is first needed.

import { signal } from "@preact/signals";
import type { Block, Calls } from "bridge";
import { proxy, type Remote, wrap } from "comlink";
import { files, saveFile } from "../store/files";
import { Problem } from "./problem";
import type { EngineWorker, Files, OnProgress, Unstored } from "./worker";

export type Call = keyof Calls;
export type Given<N extends Call> = Calls[N]["given"];
export type Result<N extends Call> = Calls[N]["result"];

export interface CallOptions {
  /** Files for this call alone, beside the user's own: a battle, or text that is not saved. */
  files?: Record<string, Uint8Array>;
  /** The Python function is given this as `on_progress`. */
  onProgress?: OnProgress;
  /** See `stopping.ts`. */
  stopSign?: string;
}

class Running {
  readonly worker = new Worker("worker.js", { type: "module" });
  readonly remote = wrap<EngineWorker>(this.worker);
  readonly ready: Promise<void>;
  readonly pending = new Set<(error: Error) => void>();
  /** What its folder holds. */
  sent: ReadonlyMap<string, Uint8Array> = new Map();

  constructor(onProgress: OnProgress) {
    this.worker.addEventListener("error", () => this.end(new Error("its worker would not load")));
    this.ready = this.untilEnded(this.remote.start(proxy(onProgress)));
  }

  untilEnded<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.pending.add(reject);
      work.then(resolve, reject).finally(() => this.pending.delete(reject));
    });
  }

  /** The changes that make its folder hold just these. */
  changesFor(wanted: ReadonlyMap<string, Uint8Array>): Files {
    const changes: Files = new Map([...wanted].filter(([it, data]) => this.sent.get(it) !== data));
    for (const name of this.sent.keys()) if (!wanted.has(name)) changes.set(name, null);
    this.sent = wanted;
    return changes;
  }

  end(error: Error): void {
    this.worker.terminate();
    for (const reject of this.pending) reject(error);
  }
}

export class Engine {
  /** How much of it has loaded, from 0 to 1. */
  readonly loaded = signal(0);
  /** The battles that it holds, and that the browser would not store. */
  readonly unstored = signal<Unstored>(new Map());
  private running: Running | null = null;

  private async started(): Promise<Running> {
    this.running ??= new Running((share) => {
      this.loaded.value = Math.max(share, this.loaded.peek());
    });
    const running = this.running;
    try {
      await running.ready;
    } catch (error) {
      if (this.running === running) this.stop();
      throw error;
    }
    this.loaded.value = 1;
    return running;
  }

  async worker(): Promise<Remote<EngineWorker>> {
    return (await this.started()).remote;
  }

  /** Loads it ahead of need. If that fails, the first call will say so. */
  prepare(): void {
    this.worker().catch(() => {});
  }

  /** Calls `MODULE.FUNCTION` of the bridge. A mistake of the user's is thrown as a `Problem`. */
  async call<N extends Call>(
    name: N,
    given: Given<N>,
    options: CallOptions = {},
  ): Promise<Result<N>> {
    const running = await this.started();
    const wanted = new Map([...files.peek(), ...Object.entries(options.files ?? {})]);
    const onProgress = options.onProgress && proxy(options.onProgress);
    const changes = running.changesFor(wanted);
    const reply = await running.untilEnded(
      running.remote.call(name, JSON.stringify(given), changes, onProgress, options.stopSign),
    );
    this.unstored.value = reply.unstored;
    running.sent = new Map([...running.sent, ...reply.written]);
    await Promise.all([...reply.written].map((it) => saveFile(...it)));
    const answer: { value: Result<N>; problems?: Block[] } = JSON.parse(reply.json);
    if (answer.problems) throw new Problem(answer.problems);
    return answer.value;
  }

  /** Ends whatever it is doing. The next call starts it afresh. */
  stop(): void {
    this.running?.end(new Error("its engine was stopped"));
    this.running = null;
    this.loaded.value = 0;
  }
}

/** Holds the battle in hand. Nothing slow may run here. */
export const tableEngine = new Engine();
/** For what takes up to a few seconds: odds, the editor, imports and replays. */
export const sideEngine = new Engine();
/** For what may take long. Cancelling stops it. */
export const studyEngine = new Engine();

/** For a quick question that is not worth loading a second engine for. */
export const readyEngine = (): Engine =>
  sideEngine.loaded.peek() === 1 ? sideEngine : tableEngine;
