// Where the `pennon` program is. Nothing here needs VS Code, so it is tested without it.

import { homedir } from "node:os";
import path from "node:path";
import which from "which";

export interface Places {
  /** The value of `pennon.path`. */
  setting: string;
  /** The open folders, if they are trusted. */
  folders: readonly string[];
}

const VENV_PROGRAMS = process.platform === "win32" ? ".venv/Scripts" : ".venv/bin";

/** A setting that leads nowhere finds nothing, so that a slip in it is not hidden. */
export function findPennon({ setting, folders }: Places): string | undefined {
  const candidates = setting
    ? meanings(setting, folders)
    : [...folders.map((folder) => path.join(folder, VENV_PROGRAMS, "pennon")), "pennon"];
  return candidates.map((it) => which.sync(it, { nothrow: true })).find((it) => it !== null);
}

function meanings(setting: string, folders: readonly string[]): string[] {
  const typed = setting.replace(/^~(?=[/\\])/, () => homedir());
  const isBareName = path.basename(typed) === typed;
  if (isBareName || path.isAbsolute(typed)) {
    return [typed];
  }
  return folders.map((folder) => path.join(folder, typed));
}
