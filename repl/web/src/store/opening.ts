// Files that the user opens. None replaces anything that the browser has.

import type { AddedFile, AddedFiles } from "bridge";
import { readyEngine } from "../engine/engine";
import { freeName, saveFile } from "./files";
import { catalogue } from "./setup";

export interface Opened {
  name: string;
  data: Uint8Array;
}

/** Of a huge file, it reads only enough for the engine to see that it is too large. */
async function read(file: File, most: number, taken: string[] = []): Promise<Opened> {
  const data = new Uint8Array(await file.slice(0, most + 1).arrayBuffer());
  return { name: freeName(file.name, taken), data };
}

export const readBattleFile = (file: File): Promise<Opened> =>
  read(file, catalogue.most_battle_bytes);

const HEADING = "pennon battle ";

export const startsAsBattle = (data: Uint8Array): boolean =>
  new TextDecoder().decode(data.subarray(0, 2 * HEADING.length)).startsWith(HEADING);

/** Mail and phones may change a name's ending. */
export const isBattle = async (file: File): Promise<boolean> =>
  /\.battle$/i.test(file.name) || startsAsBattle((await read(file, 2 * HEADING.length)).data);

/** Checks scenarios, rules and troops together, and names them. It keeps nothing yet. */
export async function admit(chosen: File[]): Promise<AddedFiles> {
  const files: Record<string, Uint8Array> = {};
  const given = new Map<string, string>();
  for (const file of chosen) {
    const { name, data } = await read(file, catalogue.most_file_bytes, [...given.keys()]);
    const held = `.opened-${given.size}`;
    given.set(name, held);
    files[held] = data;
  }
  return readyEngine().call("library.admit", { given: [...given] }, { files });
}

/** Null if the user has just this file already. */
export const bytesOf = ({ data }: AddedFile): Uint8Array | null =>
  data === null ? null : Uint8Array.from(atob(data), (it) => it.charCodeAt(0));

export async function keep({ arrivals }: AddedFiles): Promise<void> {
  await Promise.all(
    arrivals.map((it) => {
      const data = bytesOf(it);
      return data && saveFile(it.file.name, data);
    }),
  );
}
