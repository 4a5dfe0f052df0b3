import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { findPennon } from "../src/finding";

const home = mkdtempSync(path.join(tmpdir(), "pennon-"));
after(() => rmSync(home, { recursive: true }));

function program(name: string): string {
  const file = path.join(home, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, "", { mode: 0o755 });
  return file;
}

const onPath = program("bin/pennon");
const inVenv = program("my game/.venv/bin/pennon");
const elsewhere = program("my game/tools/pennon");
const folders = [path.join(home, "empty"), path.join(home, "my game")];
process.env.PATH = path.dirname(onPath);
process.env.HOME = home;

test("an open folder's .venv comes before the PATH", () => {
  assert.equal(findPennon({ setting: "", folders }), inVenv);
  assert.equal(findPennon({ setting: "", folders: [] }), onPath);
});

test("the setting is a full path, a path from home or an open folder, or a name", () => {
  for (const setting of [elsewhere, "~/my game/tools/pennon", "tools/pennon"]) {
    assert.equal(findPennon({ setting, folders }), elsewhere);
  }
  assert.equal(findPennon({ setting: "pennon", folders }), onPath);
});

test("a setting that names no program finds nothing", () => {
  for (const setting of ["tools/penon", home]) {
    assert.equal(findPennon({ setting, folders }), undefined);
  }
});
