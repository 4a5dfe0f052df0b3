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
export const PYTHON = process.env.PENNON_PYTHON ?? resolve("../../.venv/bin/python");

/** What the command line prints. It throws if that fails. */
export function pennon(args: string[], input = ""): string {
  const env = { ...process.env, FORCE_COLOR: undefined }; // Playwright sets it.
  const options = { input, env, encoding: "utf8" } as const;
  return execFileSync(PYTHON, ["-P", "-m", "pennon.repl", ...args], options);
}
