import type { Block } from "bridge";

/** A mistake of the user's, in the command line's own words. */
export class Problem extends Error {
  constructor(readonly blocks: Block[]) {
    super(blocks.flatMap((it) => it.lines.map((line) => line.map(([t]) => t).join(""))).join("\n"));
  }

  static saying(...texts: string[]): Problem {
    return new Problem(texts.map((text) => ({ lines: [[[text, []]]], fixed: false })));
  }

  /** Anything else that was thrown is a fault of Pennon's, and only its last line is shown. */
  static from(error: unknown): Problem {
    if (error instanceof Problem) return error;
    console.error(error);
    const cause = (error instanceof Error ? error.message : String(error)).trim().split("\n").pop();
    return Problem.saying(`Pennon could not do that: ${cause}`);
  }
}
