// Lays Pennon out in Pyodide's own file system. The build and the worker do it alike.

import { unzipSync } from "fflate";
import type { PyodideAPI } from "pyodide";

export const ENGINE = "/engine";
export const CACHE = `${ENGINE}/cache/pennon`;
/** The current folder, which holds the user's files. */
export const FOLDER = "/home/pyodide/files";

// Bytecode and the parser's caches are good only for sources with the time that they remember.
const MODIFIED = Date.UTC(2000, 0, 1);

export function install(pyodide: PyodideAPI, archive: Uint8Array): void {
  const { FS } = pyodide;
  FS.mkdirTree(CACHE, 0o700);
  for (const [name, data] of Object.entries(unzipSync(archive))) {
    const path = `${ENGINE}/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, data);
    FS.utime(path, MODIFIED, MODIFIED);
  }
  FS.mkdirTree(FOLDER);
  FS.chdir(FOLDER);
  pyodide.runPython(`
import os, sys
sys.path[:] = ["${ENGINE}", *filter(None, sys.path), "${ENGINE}/standard.zip"]
os.environ["XDG_CACHE_HOME"] = "${ENGINE}/cache"
`);
}
