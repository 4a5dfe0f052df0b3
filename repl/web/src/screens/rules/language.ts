// What the engine says of a text. See `bridge/editing.py`.

import { type Call, type Given, readyEngine, sideEngine } from "../../engine/engine";
import { enqueue } from "../../engine/queue";

/** A longer text may take seconds to check, which the table's engine cannot spare. */
const LONGEST_QUICK_TEXT = 50_000;

export const isRuleFile = (name: string): boolean => /\.rules$/i.test(name);

/** The questions about one file. `beside` holds files that it needs, and that are not stored. */
export class Language {
  constructor(
    readonly name: string,
    readonly beside: Record<string, Uint8Array> = {},
  ) {}

  private ask<N extends Call>(
    name: N,
    given: Given<N> & { text: string },
    cancelled?: AbortSignal,
  ) {
    const engine = given.text.length > LONGEST_QUICK_TEXT ? sideEngine : readyEngine();
    return enqueue(name, given, { engine, files: this.beside, cancelled });
  }

  /** Running rules may be slow, so it keeps off the engine that answers keystrokes. */
  private run<N extends Call>(name: N, given: Given<N>, cancelled: AbortSignal) {
    return enqueue(name, given, { files: this.beside, cancelled, isBrief: true });
  }

  review = (text: string, cancelled: AbortSignal) =>
    this.ask("editing.review", { name: this.name, text }, cancelled);
  explain = (text: string, at: number) =>
    this.ask("editing.explain", { name: this.name, text, at });
  define = (text: string, at: number) =>
    this.ask("editing.definition", { name: this.name, text, at });
  format = (text: string) => this.ask("editing.formatting", { name: this.name, text });
  complete = (text: string, at: number, asked: boolean) =>
    this.ask("editing.complete", { name: this.name, text, at, asked });

  examples = (text: string, skip: number, cancelled: AbortSignal) =>
    this.run("editing.examples", { name: this.name, text, skip }, cancelled);
  opening = (text: string, cancelled: AbortSignal) =>
    this.run("editing.opening", { name: this.name, text }, cancelled);
}
