// Making, renaming and deleting the user's files, so that whatever names one stays true.

import { readyEngine } from "../../engine/engine";
import { Problem } from "../../engine/problem";
import { goTo } from "../../shell/route";
import { reopenBattle } from "../../store/battle";
import { files, freeName, removeFile, saveFile, unstoredFiles } from "../../store/files";
import { catalogue, setup } from "../../store/setup";
import { noteRename, ruleNamesInBattles } from "../../store/stored";

export const isEditable = (name: string): boolean => /\.(rules|ya?ml)$/i.test(name);
const endingOf = (name: string): string => name.match(/\.\w+$/)?.[0] ?? "";
export const editAddress = (name: string) => `#rules/edit/${encodeURIComponent(name)}`;
export const readAddress = (name: string) => `#rules/read/${encodeURIComponent(name)}`;
export const edit = (name: string) => goTo("rules", `edit/${encodeURIComponent(name)}`);

export const withPlainLineEnds = (text: string): string => text.replace(/\r\n?/g, "\n");

/** Null if it is in no encoding that Pennon reads. */
export function decoded(data: Uint8Array): string | null {
  const [first, second] = data;
  const isBigEndian = first === 0 || (first === 0xfe && second === 0xff);
  const isLittleEndian = second === 0 || (first === 0xff && second === 0xfe);
  const encoding = isBigEndian ? "utf-16be" : isLittleEndian ? "utf-16le" : "utf-8";
  try {
    return withPlainLineEnds(new TextDecoder(encoding, { fatal: true }).decode(data));
  } catch {
    return null;
  }
}

/** A new file must not come to stand for one that ships, or for one that the setup still names. */
function unusedName(wanted: string, except = "", more: string[] = []): string {
  const ours = catalogue.described.map((it) => it.name + endingOf(it.path));
  const { scenario, rules } = setup.peek();
  const taken = [...files.peek().keys(), ...ours, ...rules, ...more, scenario ?? ""];
  // Within a rule's quotes, these would not be plain text.
  const quotable = wanted.normalize("NFC").replace(/[{}“”„]/g, "-");
  return freeName(
    quotable,
    taken.filter((it) => it !== except),
  );
}

export async function createFile(wanted: string, data: string): Promise<void> {
  // A battle would take it for an edit of the rule that it has in force.
  const name = unusedName(wanted, "", await ruleNamesInBattles());
  await saveFile(name, data);
  edit(name);
}

/** Gives the new name. The files that extend or include it follow. */
export async function renameFile(old: string, wanted: string): Promise<string> {
  const name = wanted.endsWith(endingOf(old)) ? wanted : wanted + endingOf(old);
  if (name === old) return old;
  const free = unusedName(name, old);
  if (free !== name.normalize("NFC")) {
    throw Problem.saying(`${name} is taken, or cannot be a file's name. ${free} would do.`);
  }
  const before = files.peek();
  const given = { old, new: free };
  const following = await readyEngine().call("authoring.following_rename", given);
  await saveFile(free, files.peek().get(old) ?? "");
  for (const [other, text] of Object.entries(following)) {
    // Another tab may be typing in it.
    if (files.peek().get(other) === before.get(other)) await saveFile(other, text);
  }
  const { scenario, rules } = setup.peek();
  const renamed = (it: string) => (it === old ? free : it);
  setup.value = { scenario: scenario && renamed(scenario), rules: rules.map(renamed) };
  // If the browser would not store the new one, the old one is all that would outlast this visit.
  if (!unstoredFiles.peek().has(free)) await removeFile(old);
  await Promise.all((await noteRename(old, free)).map(reopenBattle));
  return free;
}
