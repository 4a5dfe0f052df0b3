// Turns the Python that the page carries into two archives that load quickly.

import { readFile, writeFile } from "node:fs/promises";
import { gzipSync, zipSync } from "fflate";
import { loadPyodide, type PyodideAPI } from "pyodide";
import { CACHE, ENGINE, install } from "../src/engine/python";

function* filesUnder(pyodide: PyodideAPI, folder: string): Generator<string> {
  for (const name of pyodide.FS.readdir(folder).sort()) {
    const path = `${folder}/${name}`;
    if (name === "." || name === "..") continue;
    if (pyodide.FS.isDir(pyodide.FS.stat(path).mode)) yield* filesUnder(pyodide, path);
    else yield path;
  }
}

export async function packEngine(): Promise<void> {
  const pyodide = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } });
  install(pyodide, await readFile("dist/python.zip"));
  pyodide.runPython(await readFile("builder/warm.py", "utf8"));
  const paths = [...filesUnder(pyodide, ENGINE)];
  if (!paths.some((path) => path.startsWith(CACHE))) throw new Error("the caches were not filled");
  const files = paths.map((path) => [path.slice(ENGINE.length + 1), pyodide.FS.readFile(path)]);
  // Compressed as a whole, it is a third smaller than a file at a time.
  const archive = zipSync(Object.fromEntries(files), { level: 0, mtime: "2000-01-01" });
  await writeFile("dist/engine.data", gzipSync(archive, { level: 9, mtime: 0 }));
  for (const name of ["catalogue.json", "one-sided.json"]) {
    await writeFile(`dist/${name}`, pyodide.FS.readFile(`/tmp/${name}`));
  }
  await writeFile("dist/python_stdlib.zip", pyodide.FS.readFile("/tmp/standard.zip"));
}
