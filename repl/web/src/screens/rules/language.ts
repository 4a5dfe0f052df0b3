// What the engine says of a text. See `bridge/editing.py`.

import { readyEngine, sideEngine } from "../../engine/engine";
import { inTurn } from "../../engine/turns";

/** A longer text may take seconds to check, which the table's engine cannot spare. */
const LONGEST_QUICK_TEXT = 50_000;

export interface Stretch {
  from: number;
  to: number;
}

/** `fix` could take the place of the stretch. */
export interface Flaw extends Stretch {
  line: number;
  message: string;
  warning: boolean;
  fix: string;
}

export interface Colour extends Stretch {
  sort: string;
  declares: boolean;
}

export interface Review {
  problems: Flaw[];
  colours: Colour[];
}

export interface Offers extends Stretch {
  offers: { label: string; detail: string; about: string; text: string }[];
}

export interface Explanation extends Stretch {
  text: string;
  defined: boolean;
}

export interface Definition extends Stretch {
  name: string;
  text: string;
}

export interface Change extends Stretch {
  insert: string;
}

export interface Example {
  title: string;
  own: boolean;
  verdict: "passed" | "failed" | "changed";
  problems: Flaw[];
}

export const isRuleFile = (name: string): boolean => /\.rules$/i.test(name);

type Given = { text: string } & Record<string, unknown>;

const quickEngine = (text: string) =>
  text.length > LONGEST_QUICK_TEXT ? sideEngine : readyEngine();

/** The questions about one file. `beside` holds files that it needs, and that are not stored. */
export class Language {
  constructor(
    readonly name: string,
    readonly beside: Record<string, Uint8Array> = {},
  ) {}

  private ask<T>(question: string, given: Given): Promise<T> {
    const [engine, options] = [quickEngine(given.text), { files: this.beside }];
    return engine.call(`editing.${question}`, { name: this.name, ...given }, options);
  }

  /** Running rules may be slow, so it keeps off the engine that answers keystrokes. */
  private run<T>(question: string, given: Given): Promise<T> {
    return inTurn(`editing.${question}`, { name: this.name, ...given }, { files: this.beside });
  }

  review = (text: string) => this.ask<Review>("review", { text });
  explain = (text: string, at: number) => this.ask<Explanation | null>("explain", { text, at });
  define = (text: string, at: number) => this.ask<Definition | null>("definition", { text, at });
  format = (text: string) => this.ask<Change[]>("formatting", { text });
  complete = (text: string, at: number, asked: boolean) =>
    this.ask<Offers | null>("complete", { text, at, asked });

  examples = (text: string, skip: number) => this.run<Example[]>("examples", { text, skip });
  opening = (text: string) => this.run<Flaw[]>("opening", { text });
}
