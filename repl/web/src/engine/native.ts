// Lends Python the browser's own WebAssembly, to fight battles in. See `wasm/in_browser.py`.

import type { PyodideAPI } from "pyodide";
import loadAssembler from "wabt";

type Assembler = Awaited<ReturnType<typeof loadAssembler>>;
/** Pyodide gives a number for a small integer, and a `bigint` for a large one. */
type Whole = number | bigint;
type Ask = (query: bigint, first: bigint, second: bigint) => Whole;

const USES_SIMD = "(module (func (result v128) (i32x4.splat (i32.const 0))))";

/** Undefined, which is Python's None, if it passes a limit or needs what the browser lacks. */
function compile(assembler: Assembler, text: string): WebAssembly.Module | undefined {
  try {
    const parsed = assembler.parseWat("game.wat", text);
    try {
      return new WebAssembly.Module(parsed.toBinary({}).buffer as BufferSource);
    } finally {
      parsed.destroy();
    }
  } catch {
    return undefined;
  }
}

/** A stack that runs out is a `RangeError`, or in Firefox an `InternalError`. */
const isTrap = (error: unknown): boolean =>
  error instanceof WebAssembly.RuntimeError ||
  error instanceof RangeError ||
  (error instanceof Error && error.name === "InternalError");

class Running {
  private readonly exports: { memory: WebAssembly.Memory; fight: (...words: bigint[]) => void };
  private ask: Ask = () => 0;

  constructor(module: WebAssembly.Module) {
    const ask: Ask = (query, first, second) => BigInt(this.ask(query, first, second));
    const { exports } = new WebAssembly.Instance(module, { python: { ask } });
    this.exports = exports as typeof this.exports;
  }

  bytes(address: number, size: number): Uint8Array {
    return new Uint8Array(this.exports.memory.buffer, address, size);
  }

  fight(ask: Ask, ...words: Whole[]): void {
    this.ask = ask;
    try {
      this.exports.fight(...words.map(BigInt));
    } catch (error) {
      if (!isTrap(error)) throw error;
    }
  }
}

function instantiate(module: WebAssembly.Module): Running | undefined {
  try {
    return new Running(module);
  } catch {
    return undefined; // There is no room for its memory.
  }
}

let lending: Promise<void> | undefined;

export function lendTo(pyodide: PyodideAPI): Promise<void> {
  lending ??= loadAssembler().then((assembler) => {
    if (!compile(assembler, USES_SIMD)) return;
    const lent = { compile: (text: string) => compile(assembler, text), instantiate };
    pyodide.registerJsModule("browser_webassembly", lent);
  });
  return lending;
}
