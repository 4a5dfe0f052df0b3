// The user's own rule files, scenarios and troops. Every engine sees them in its current folder.

import { signal } from "@preact/signals";
import { createStore, del, entries, set, type UseStore } from "idb-keyval";

/** A file's bytes are never changed in place, so a new array means a new version. */
export const files = signal<ReadonlyMap<string, Uint8Array>>(new Map());
/** The files whose latest version the browser would not store. */
export const unstoredFiles = signal<ReadonlySet<string>>(new Set());

const otherTabs = new BroadcastChannel("pennon files");
const store: UseStore = createStore("pennon", "files");

function show(name: string, data: Uint8Array | null): void {
  const changed = new Map(files.peek());
  if (data) changed.set(name, data);
  else changed.delete(name);
  files.value = changed;
}

async function change(name: string, data: Uint8Array | null): Promise<void> {
  show(name, data);
  let stored = true;
  try {
    await (data ? set(name, data, store) : del(name, store));
    otherTabs.postMessage({ name, data });
  } catch {
    stored = !data;
  }
  const others = [...unstoredFiles.peek()].filter((it) => it !== name);
  unstoredFiles.value = new Set(stored ? others : [...others, name]);
}

otherTabs.onmessage = ({ data: news }) => show(news.name, news.data);

export async function loadFiles(): Promise<void> {
  try {
    files.value = new Map(await entries<string, Uint8Array>(store));
  } catch {
    // Storage is refused, so there are none. The first file to be saved will say so.
  }
}

export const encoded = (text: string): Uint8Array => new TextEncoder().encode(text);

export const saveFile = (name: string, data: Uint8Array | string): Promise<void> =>
  change(name, typeof data === "string" ? encoded(data) : data);

export const removeFile = (name: string): Promise<void> => change(name, null);

export async function storeFilesAgain(): Promise<void> {
  for (const name of unstoredFiles.peek()) await change(name, files.peek().get(name) ?? null);
}

/** A name that is safe as a file's, and not among those `taken`: `mud.rules`, `mud-2.rules`... */
export function freeName(wanted: string, taken: Iterable<string> = files.peek().keys()): string {
  const safe = wanted.replace(/[\p{C}/\\:*?"<>|]/gu, "-").replace(/^[.~\s-]+/, "");
  const [, stem, ending = ""] = safe.match(/^(.*?)(\.\w{1,8})?$/su) ?? [];
  const start = [...(stem || "file")].slice(0, 60).join("");
  const used = new Set([...taken].map((it) => it.toLowerCase()));
  for (let number = 1; ; number++) {
    const name = `${start}${number > 1 ? `-${number}` : ""}${ending}`;
    if (!used.has(name.toLowerCase())) return name;
  }
}

export const sameBytes = (a: Uint8Array, b: Uint8Array): boolean =>
  a.length === b.length && a.every((byte, at) => byte === b[at]);

/** Saves it under a free name, unless the user has just this already. Gives the name. */
export async function saveNewFile(wanted: string, text: string): Promise<string> {
  const data = encoded(text);
  const same = [...files.peek()].find(([, it]) => sameBytes(it, data));
  if (same) return same[0];
  const name = freeName(wanted);
  await saveFile(name, data);
  return name;
}

export function download(name: string, data: Uint8Array | string): void {
  const link = document.createElement("a");
  const blob = new Blob([data as BlobPart], { type: "application/octet-stream" });
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const downloadFile = async (name: string): Promise<void> =>
  download(name, files.peek().get(name) ?? "");
