// What a roster can be made of. The types are as in `interpreter/api/mustering.py`.

import { readyEngine } from "../../../engine/engine";
import type { RosterPiece } from "./draft";

export interface Blank {
  name: string;
  about: string;
  type: string;
  needed: boolean;
  default: string;
  choices: string[];
}

export interface Troops extends RosterPiece {
  without: string[];
}

export interface Shelf {
  file: string;
  title: string;
  troops: Troops[];
  unfit: Record<string, string>;
}

export interface RosterOptions {
  kinds: Record<string, Blank[]>;
  side: Blank[];
  battle: Blank[];
  shelves: Shelf[];
}

/** As in `bridge/roster.py`, with what the chosen rules make of it. */
export interface Pasted {
  reader: string;
  text: string;
  rules: string[];
  assumed: Record<string, string[]>;
  skipped: Record<string, string>;
  shelf: Shelf | undefined;
}

export const muster = (rules: string[], files: string[]): Promise<RosterOptions> =>
  readyEngine().call("roster.muster", { rules, files });

function callWith<T>(file: string, text: string, name: string, given: object): Promise<T> {
  return readyEngine().call(name, given, { files: { [file]: new TextEncoder().encode(text) } });
}

export async function paste(text: string, reader: string | null, rules: string[]): Promise<Pasted> {
  const [file, troops] = ["what was pasted", ".pasted.yaml"];
  const read = await callWith<Pasted>(file, text, "roster.paste", { file, reader, rules });
  const given = { rules, files: [troops] };
  const { shelves } = await callWith<RosterOptions>(troops, read.text, "roster.muster", given);
  return { ...read, shelf: shelves[0] };
}
