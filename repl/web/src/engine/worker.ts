// A Web Worker that holds the engine, and a folder of files for it to read.

import { expose } from "comlink";
import type { PyodideAPI } from "pyodide";
import { BattleFile, Taken } from "./battleFile";
import { loadPython } from "./loading";
import { FOLDER } from "./python";
import { watching } from "./stopping";

export type Files = Map<string, Uint8Array | null>;
export type OnProgress = (done: number) => void;
/** For each battle that could not be stored, the name of the browser's error. */
export type Unstored = Map<string, string>;

export interface CallResult {
  json: string;
  /** Files that the call made, as `export` does. */
  written: Map<string, Uint8Array>;
  unstored: Unstored;
}

interface Held {
  /** Or else why the browser gave it no file. */
  battleFile: BattleFile | Error;
  /** Nothing is stored of a battle until it has opened. */
  opened: boolean;
}

let pyodide: PyodideAPI;
let bridge: (name: string, json: string, shouldStop?: (done: number) => boolean) => string;
/** The battle in hand, one that is being opened, and any others that exist only here. */
const held = new Map<string, Held>();

const names = (): string[] => pyodide.FS.readdir(".");
const exists = (name: string) => pyodide.FS.analyzePath(name, false).exists;
const asError = (error: unknown) => (error instanceof Error ? error : new Error(String(error)));

function put(name: string, data: Uint8Array | null): void {
  if (name.includes("/")) pyodide.FS.mkdirTree(`${FOLDER}/${name.replace(/\/[^/]*$/, "")}`);
  if (data) pyodide.FS.writeFile(name, data);
  else if (exists(name)) pyodide.FS.unlink(name);
}

function storeBattles(): Unstored {
  const unstored: Unstored = new Map();
  for (const [name, { battleFile, opened }] of held) {
    if (!opened || !exists(name)) continue;
    try {
      if (battleFile instanceof Error) throw battleFile;
      battleFile.store(pyodide.FS.readFile(name));
    } catch (error) {
      unstored.set(name, asError(error).name);
    }
  }
  return unstored;
}

async function release(name: string): Promise<void> {
  const battleFile = held.get(name)?.battleFile;
  if (held.delete(name)) put(name, null);
  if (battleFile instanceof BattleFile) await battleFile.release();
}

const engine = {
  async start(onProgress: OnProgress): Promise<void> {
    pyodide = await loadPython(onProgress);
    bridge = pyodide.pyimport("pennon.repl.web.bridge.calls").call;
    pyodide.pyimport("pennon.repl.web.bridge.orders"); // While a battle is being chosen.
  },

  /** `files` are written first, or removed if null. The battle is stored before this returns. */
  call(
    name: string,
    json: string,
    files: Files,
    onProgress?: OnProgress,
    sign?: string,
  ): CallResult {
    for (const [file, data] of files) if (!held.has(file)) put(file, data);
    const before = new Set([...names(), ...held.keys()]);
    const isStopped = watching(sign);
    const tell = (done: number) => {
      onProgress?.(done);
      return isStopped();
    };
    const answer = onProgress ? bridge(name, json, tell) : bridge(name, json);
    const made = names().filter((it) => !before.has(it));
    const written = new Map(made.map((it) => [it, pyodide.FS.readFile(it)]));
    return { json: answer, written, unstored: storeBattles() };
  },

  /** Until this is done, Python fights a study's battles. An old browser has none to lend. */
  async lendWebAssembly(): Promise<void> {
    await (await import("./native")).lendTo(pyodide);
  },

  /** Puts a stored battle in the folder. False if another tab has it. */
  async hold(name: string): Promise<boolean> {
    if (held.has(name)) return true;
    const battleFile = await BattleFile.hold(name).catch(asError);
    if (battleFile instanceof Taken) return false;
    if (battleFile instanceof Error) throw battleFile;
    held.set(name, { battleFile, opened: false });
    put(name, battleFile.stored);
    return true;
  },

  /** Reserves a name for a new battle, which may start as `data`. False if the name is taken. */
  async claim(name: string, data: Uint8Array | null): Promise<boolean> {
    if (held.has(name)) return false;
    const battleFile = await BattleFile.claim(name).catch(asError);
    if (battleFile instanceof Taken) return false;
    held.set(name, { battleFile, opened: false });
    put(name, data);
    return true;
  },

  /** Says which battle is in hand now. It lets go of the others, once they are safely stored. */
  async settle(inHand: string | null): Promise<Unstored> {
    for (const [name, battle] of held) {
      battle.opened ||= name === inHand;
      if (battle.battleFile instanceof Error)
        battle.battleFile = await BattleFile.claim(name).catch(asError);
    }
    const unstored = storeBattles();
    for (const name of held.keys()) if (name !== inHand && !unstored.has(name)) await release(name);
    return unstored;
  },

  release,

  /** A battle that it holds. */
  read: (name: string): Uint8Array | null =>
    held.has(name) && exists(name) ? pyodide.FS.readFile(name) : null,
};

export type EngineWorker = typeof engine;

expose(engine);
