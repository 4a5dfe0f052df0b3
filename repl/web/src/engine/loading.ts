// Starts Python in a worker, and tells how far it has got.

import { loadPyodide, type PyodideAPI } from "pyodide";
import { install } from "./python";

declare const ENGINE_SIZES: Record<string, number>;

const SHARE_OF_FETCHING = 0.6;

async function fetched(name: string, onBytes: (count: number) => void): Promise<Uint8Array> {
  const response = await fetch(name);
  if (!response.ok || !response.body) throw new Error(`${name} could not be fetched`);
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, onward) {
      onBytes(chunk.length);
      onward.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
}

/** `onProgress` is given a share, from 0 to 1. */
export async function loadPython(onProgress: (share: number) => void): Promise<PyodideAPI> {
  const total = Object.values(ENGINE_SIZES).reduce((sum, size) => sum + size);
  let done = 0;
  const count = (bytes: number) => {
    done += bytes;
    onProgress((SHARE_OF_FETCHING * done) / total);
  };
  // Pyodide tells of no progress. So all is fetched here first, and it finds its part in the cache.
  const names = Object.keys(ENGINE_SIZES);
  const contents = await Promise.all(names.map((name) => fetched(name, count)));
  const packed = new Blob([contents[names.indexOf("engine.data")] as BlobPart]).stream();
  const archive = new Response(packed.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  const pyodide = await loadPyodide({ indexURL: new URL(".", location.href).href });
  onProgress(0.8);
  install(pyodide, new Uint8Array(await archive));
  onProgress(0.85);
  return pyodide;
}
