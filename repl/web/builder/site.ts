// Bundles the page into `dist/site`: one flat folder, which works from any address.

import { createHash } from "node:crypto";
import { copyFile, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { licences } from "./licences";
import { writeManual } from "./manual";

const SITE = "dist/site";
const ENGINE_FILES = [
  "dist/engine.data",
  "dist/python_stdlib.zip",
  "node_modules/pyodide/pyodide.asm.wasm",
  "node_modules/pyodide/pyodide.asm.mjs",
  "node_modules/pyodide/pyodide-lock.json",
];
const PAGE_FILES = ["src/index.html", "src/pennon.svg", "src/manifest.webmanifest"];

const SHARED: BuildOptions = {
  bundle: true,
  minify: true,
  target: "es2022",
  outdir: SITE,
  logLevel: "warning",
};

async function sizesOf(paths: string[]): Promise<Record<string, number>> {
  const sizes = paths.map(async (path) => [basename(path), (await stat(path)).size]);
  return Object.fromEntries(await Promise.all(sizes));
}

export async function buildSite(): Promise<void> {
  await rm(SITE, { recursive: true, force: true });
  const { metafile } = await build({
    ...SHARED,
    entryPoints: { main: "src/main.tsx", worker: "src/engine/worker.ts", manual: "src/manual.css" },
    format: "esm",
    splitting: true,
    metafile: true,
    loader: { ".woff2": "file", ".woff": "empty" },
    // Libraries import these only when they run under Node.
    external: ["node:*", "ws", "fs", "path"],
    define: {
      ENGINE_SIZES: JSON.stringify(await sizesOf(ENGINE_FILES)),
      CATALOGUE: await readFile("dist/catalogue.json", "utf8"),
      ONE_SIDED: await readFile("dist/one-sided.json", "utf8"),
    },
  });
  for (const path of [...ENGINE_FILES, ...PAGE_FILES]) {
    await copyFile(path, `${SITE}/${basename(path)}`);
  }
  await writeFile(`${SITE}/licences.txt`, await licences(Object.keys(metafile.inputs)));
  await writeManual(SITE);

  const files = (await readdir(SITE)).sort();
  const version = createHash("sha256");
  for (const name of files) version.update(await readFile(`${SITE}/${name}`));
  await build({
    ...SHARED,
    entryPoints: ["src/offline.ts"],
    define: { SITE_FILES: JSON.stringify(files), VERSION: `"${version.digest("hex")}"` },
  });
  await writeFile(`${SITE}/pennon-site.json`, JSON.stringify([...files, "offline.js"]));
}
