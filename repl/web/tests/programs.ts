// The programs that the tests run beside the page.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

const onPath = (name: string) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

export const CHROMIUM = process.env.CHROMIUM ?? onPath("chromium");
export const { FIREFOX } = process.env;
export const DOWNLOADS = resolve("dist/downloads");
export const PYTHON = process.env.PENNON_PYTHON ?? resolve("../../.venv/bin/python");

/** What the command line prints. It throws if that fails. */
export function pennon(args: string[], input = ""): string {
  const env = { ...process.env, FORCE_COLOR: undefined }; // Playwright sets it.
  const options = { input, env, encoding: "utf8" } as const;
  return execFileSync(PYTHON, ["-P", "-m", "pennon.repl", ...args], options);
}

/** An Excel workbook with one sheet. */
export function workbook(rows: (string | number)[][]): Buffer {
  const script = `import io, json, sys, openpyxl
book, file = openpyxl.Workbook(), io.BytesIO()
for row in json.load(sys.stdin): book.active.append(row)
book.save(file)
sys.stdout.buffer.write(file.getvalue())`;
  return execFileSync(PYTHON, ["-c", script], { input: JSON.stringify(rows) });
}
