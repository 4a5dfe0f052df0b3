// What the engine says of a text. See `bridge/editing.py`.

import { readyEngine, sideEngine } from "../../engine/engine";
import { enqueue } from "../../engine/queue";

/** A longer text may take seconds to check, which the table's engine cannot spare. */
const LONGEST_QUICK_TEXT = 50_000;

export interface Range {
  from: number;
  to: number;
}

/** `fix` could take the place of the range. */
export interface Diagnostic extends Range {
  line: number;
  message: string;
  warning: boolean;
  fix: string;
}

export interface Colour extends Range {
  sort: string;
  declares: boolean;
}

export interface Review {
  problems: Diagnostic[];
  colours: Colour[];
}

export interface Offers extends Range {
  offers: { label: string; detail: string; about: string; text: string }[];
}

export interface Explanation extends Range {
  text: string;
  defined: boolean;
}

export interface Definition extends Range {
  name: string;
  text: string;
}

export interface Change extends Range {
  insert: string;
}

export interface Example {
  title: string;
  own: boolean;
  verdict: "passed" | "failed" | "changed";
  problems: Diagnostic[];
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
    return enqueue(`editing.${question}`, { name: this.name, ...given }, { files: this.beside });
  }

  review = (text: string) => this.ask<Review>("review", { text });
  explain = (text: string, at: number) => this.ask<Explanation | null>("explain", { text, at });
  define = (text: string, at: number) => this.ask<Definition | null>("definition", { text, at });
  format = (text: string) => this.ask<Change[]>("formatting", { text });
  complete = (text: string, at: number, asked: boolean) =>
    this.ask<Offers | null>("complete", { text, at, asked });

  examples = (text: string, skip: number) => this.run<Example[]>("examples", { text, skip });
  opening = (text: string) => this.run<Diagnostic[]>("opening", { text });
}
