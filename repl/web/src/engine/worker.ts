// A Web Worker that holds the engine, and a folder of files for it to read.

import { expose } from "comlink";
import type { PyodideAPI } from "pyodide";
import { InUse, Keeper } from "./keeper";
import { loadPython } from "./loading";

export type Files = Map<string, Uint8Array | null>;
export type OnProgress = (done: number) => void;

export interface Reply {
  json: string;
  /** Files that the call made, as `export` does. */
  written: Map<string, Uint8Array>;
  /** Why the battle in hand could not be stored, if it could not. */
  unstored: string | null;
}

let pyodide: PyodideAPI;
let bridge: (name: string, json: string, onProgress?: OnProgress) => string;
let held: { name: string; keeper: Keeper | unknown } | null = null;

const names = (): string[] => pyodide.FS.readdir(".");
const exists = (name: string) => pyodide.FS.analyzePath(name, false).exists;

function put(files: Files): void {
  for (const [name, data] of files) {
    if (data) pyodide.FS.writeFile(name, data);
    else if (exists(name)) pyodide.FS.unlink(name);
  }
}

function storeBattle(): string | null {
  if (!held || !exists(held.name)) return null;
  try {
    if (!(held.keeper instanceof Keeper)) throw held.keeper;
    held.keeper.store(pyodide.FS.readFile(held.name));
    return null;
  } catch (error) {
    return error instanceof Error ? error.name : "Error";
  }
}

const engine = {
  async start(onProgress: OnProgress): Promise<void> {
    pyodide = await loadPython(onProgress);
    bridge = pyodide.pyimport("pennon.repl.web.bridge.calls").call;
  },

  /** `files` are written first, or removed if null. The battle is stored before this returns. */
  call(name: string, json: string, files: Files, onProgress?: OnProgress): Reply {
    put(files);
    const before = new Set([...names(), held?.name]);
    const answer = onProgress ? bridge(name, json, (done) => onProgress(done)) : bridge(name, json);
    const made = names().filter((it) => !before.has(it));
    const written = new Map(made.map((it) => [it, pyodide.FS.readFile(it)]));
    return { json: answer, written, unstored: storeBattle() };
  },

  /** Makes this the battle in hand. False if another tab has it. */
  async hold(name: string): Promise<boolean> {
    const keeper: unknown = await Keeper.hold(name).catch((error) => error);
    if (keeper instanceof InUse) return false;
    held = { name, keeper };
    const stored = keeper instanceof Keeper && keeper.stored.length ? keeper.stored : null;
    put(new Map([[name, stored]]));
    return true;
  },

  release(): void {
    if (held?.keeper instanceof Keeper) held.keeper.release();
    if (held) put(new Map([[held.name, null]]));
    held = null;
  },

  read: (name: string): Uint8Array => pyodide.FS.readFile(name),
};

export type EngineWorker = typeof engine;

expose(engine);
