// Rule files as a part of an address: JSON, deflated, in base64. No server ever sees it.

import { Problem } from "../../engine/problem";
import { isRuleFile } from "./language";

const MOST_CHARACTERS = 200_000;
const MOST_BYTES = 1_000_000;
const MOST_FILES = 32;
// Deflate can grow a thousandfold, so it is fed a little at a time and can be stopped in time.
const SLICE = 512;

/** Each file comes after those that it extends, so the last is the one that was shared. */
export type Bundle = [name: string, text: string][];

const tooBig = () =>
  Problem.saying(
    `That is too much for a link, which holds up to ${MOST_BYTES.toLocaleString("en")} bytes of ` +
      `rules in ${MOST_CHARACTERS.toLocaleString("en")} characters. It must be sent as a file.`,
  );

const damaged = () =>
  Problem.saying(
    "This link is damaged. It may have been cut short when it was copied: ask for it again, " +
      "or for the file itself.",
  );

export async function packed(bundle: Bundle): Promise<string> {
  const json = new Blob([JSON.stringify(bundle)]);
  const deflated = json.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (it) => String.fromCharCode(it)).join(""));
  const code = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  if (json.size > MOST_BYTES || code.length > MOST_CHARACTERS) throw tooBig();
  return code;
}

async function inflated(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  let given = 0;
  const slices = new ReadableStream<BufferSource>({
    pull(onward) {
      if (given < bytes.length) onward.enqueue(bytes.subarray(given, given + SLICE));
      else onward.close();
      given += SLICE;
    },
  });
  const reader = slices.pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks: BlobPart[] = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MOST_BYTES) {
      void reader.cancel();
      throw tooBig();
    }
    chunks.push(next.value);
  }
  return new Blob(chunks).text();
}

const isFile = (it: unknown): it is Bundle[number] =>
  Array.isArray(it) && typeof it[0] === "string" && typeof it[1] === "string" && isRuleFile(it[0]);

function isBundle(it: unknown): it is Bundle {
  if (!Array.isArray(it) || !it.length || it.length > MOST_FILES || !it.every(isFile)) return false;
  return new Set(it.map(([name]) => name)).size === it.length;
}

/** Throws a `Problem` for anything that `packed` could not have made. */
export async function unpacked(code: string): Promise<Bundle> {
  if (code.length > MOST_CHARACTERS) throw tooBig();
  let found: unknown;
  try {
    const binary = atob(code.replaceAll("-", "+").replaceAll("_", "/"));
    found = JSON.parse(await inflated(Uint8Array.from(binary, (it) => it.charCodeAt(0))));
  } catch (error) {
    throw error instanceof Problem ? error : damaged();
  }
  if (!isBundle(found)) throw damaged();
  return found;
}
