// What the bridge offers the table's controls. See `bridge/orders.py`.

import type { HeldCondition } from "../../store/standing";

export interface MenuAction {
  name: string;
  description: string;
  instant: boolean;
  referee: boolean;
  actor: string | null;
}

export interface Actions {
  allowed: string[];
  barred: string[];
}

export interface Menu {
  actions: Record<string, MenuAction>;
  pieces: Record<string, Actions>;
  ready: string[];
  anyone: Actions;
  referee: Actions;
  has_tactic: boolean;
}

export interface Choice {
  label: string;
  detail: string;
  legal: boolean;
  side: string | null;
}

export interface Blank {
  name: string;
  sort: "one" | "several" | "number" | "text";
  hint: string;
  choices: Choice[];
  picked: string[];
  default: string | null;
  settled: boolean;
  problem: string;
}

export interface Draft {
  blanks: Blank[];
  line: string | null;
  shown: string | null;
  forced: string | null;
  refusals: string[];
  rolls: string[];
}

/** How a value is given. */
export interface Input {
  sort: "one" | "number" | "text" | "literal";
  hint: string;
  choices: string[];
}

export interface SheetRow {
  path: string;
  label: string;
  text: string;
  description: string;
  entry: Input | null;
  typed: string;
}

export interface PieceSheet {
  kind: string | null;
  notes: string;
  rows: SheetRow[];
  conditions: HeldCondition[];
  known: Record<string, string>;
  clocks: string[];
}

export interface Wanted {
  name: string;
  description: string;
  entry: Input;
  required: boolean;
  default: string;
}

export interface NewPieceOptions {
  kinds: Record<string, Wanted[]>;
  troops: Record<string, { kind: string; fields: string[] }>;
}

export interface Reason {
  text: string;
  place: string | null;
  because: Reason[];
}

export interface Completions {
  head: string;
  offers: { text: string; description: string; legal: boolean }[];
  hint: [current: boolean, text: string][];
}

/** Part of a word of a command: a name or a value, to be quoted; or, in a list, text as it is. */
export type Part = string | [string];
