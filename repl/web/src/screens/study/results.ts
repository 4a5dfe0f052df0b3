// What the bridge says of a study. See `bridge/study.py` and `bridge/charts.py`.

import type { Block } from "../../engine/problem";

/** One of the command line's caveats, or a line of its small print. */
export interface Note {
  text: string;
  warns: boolean;
}

export interface Annotated {
  notes: Note[];
  warnings: Block[];
}

/** A figure from 0 to 1 with its 95% interval, and both of those in words. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
  text: string;
  interval: string;
}

export interface Chance {
  label: string;
  value: number;
  text: string;
  fraction: string;
}

/** Only one of numbers has running totals. What is certain has no rows. */
export interface Distribution {
  title: string;
  summary: string;
  exactly: Chance[];
  at_least?: Chance[];
  at_most?: Chance[];
}

export interface OddsResult extends Annotated {
  exact: boolean;
  distributions: Distribution[];
}

/** A side's place in the battle's order, which gives its colour. */
export type SideNumber = number | null;

export interface PieceResult {
  name: string;
  side: SideNumber;
  means: [field: string, mean: string][];
  remarks: string;
}

export interface SimulationResult extends Annotated {
  heading: string;
  engine: "native" | "python";
  per_second: number;
  outcomes: { title: string; side: SideNumber; share: Estimate }[];
  rounds: { mean: string; rows: Chance[] };
  formula: Distribution | null;
  pieces: PieceResult[];
  csv: string;
}

export type Change = Estimate & { verdict: string; noise: boolean };

export interface ComparisonResult extends Annotated {
  heading: string;
  outcomes: {
    title: string;
    side: SideNumber;
    /** A variant that has no such side has no share. */
    rows: { name: string; share: Estimate | null; change: Change | null }[];
  }[];
  rounds: [name: string, mean: string][];
}

export interface Point {
  at: number;
  label: string;
  share: Estimate;
  mark: string;
  is_answer: boolean;
}

export interface BalanceResult extends Annotated {
  heading: string;
  field: string;
  side_name: string;
  side: number;
  target: number;
  curve: Point[];
}

export interface AdviceResult extends Annotated {
  heading: string;
  side: number;
  ranking: { command: string; share: Estimate; tied: boolean }[];
  /** There is none if a battle goes wrong when nothing is done. */
  without: Estimate | null;
}

export interface Owner {
  name: string;
  group: "piece" | "side" | "battle";
  side: string | null;
  numbers: Record<string, string | null>;
}

/** What there is to study in a scenario or a battle. */
export interface Choices {
  sides: string[];
  owners: Owner[];
  commands: string[];
}
