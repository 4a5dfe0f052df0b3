// What ships with Pennon, and what has been chosen for the next battle or study.

import { signal } from "@preact/signals";
import { tableEngine } from "../engine/engine";
import { remembered } from "./remembered";

export interface ShippedRules {
  name: string;
  description: string;
  /** What a house rule is for. */
  game: string | null;
}

/** As in `interpreter/api/library.py`. */
export interface Catalogue {
  games: ShippedRules[];
  house_rules: ShippedRules[];
  scenarios: { name: string; title: string }[];
  troops: { name: string; troops: string[] }[];
  readers: ShippedRules[];
  battles: { name: string; commands: number }[];
}

/** Each name is as the command line takes it: one that ships, or a file of the user's. */
export interface Setup {
  scenario: string | null;
  rules: string[];
}

export const catalogue = signal<Catalogue | null>(null);
export const setup = remembered<Setup>("setup", { scenario: null, rules: [] });

export async function loadCatalogue(): Promise<void> {
  catalogue.value = await tableEngine.call<Catalogue>("library.catalogue");
}
