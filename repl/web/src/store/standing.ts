// What the bridge says of a battle. See `bridge/battle.py` and `interpreter/api/standing.py`.

import type { Block } from "../engine/problem";

/** A number that is not whole comes as exact text, such as "3.5" or "1/3". */
export type Plain = null | boolean | number | string | Plain[] | { [field: string]: Plain };
export type Fields = Record<string, Plain>;

/** `left` is its time in words, and is empty if it lasts until it is taken. */
export interface HeldCondition {
  name: string;
  left: string;
}

export interface PieceStatus {
  name: string;
  fields: Fields;
  at_default: Record<string, boolean>;
  survives: boolean;
  conditions: HeldCondition[];
  details: Record<string, string>;
}

export interface SideStatus {
  name: string;
  fields: Fields;
  pieces: PieceStatus[];
  conditions: HeldCondition[];
}

export interface StatusAnswer {
  title: string;
  battle: Fields;
  columns: { name: string; is_number: boolean }[];
  sides: SideStatus[];
  outcome: string | null;
  headline: string;
  conditions: HeldCondition[];
}

export interface BattleStatus {
  status: StatusAnswer;
  played: number;
  dice: string;
  rules: string[];
  own_rules: string[];
  seed: string;
  hidden: string | null;
  numbers: Record<number, number>;
  undone: number[];
  undo: string | null;
  redo: string | null;
}

export interface LogEntry {
  typed: string;
  blocks: Block[];
  ok: boolean;
  step: number | null;
  study: boolean;
}

export type Question =
  | { sort: "roll"; title: string; dice: string; hints: string[]; totals: number[] }
  | {
      sort: "choice";
      asked: string;
      text: string;
      choices: [label: string, details: string][];
      default: string;
    };

export interface Reply {
  entries: LogEntry[];
  standing: BattleStatus | null;
  question: Question | null;
  so_far: LogEntry | null;
  paused: boolean;
}
