// The roster that is being drawn up. Each game has its own, so choosing another loses nothing.

import { computed } from "@preact/signals";
import type { Roster, RosterFault, Side } from "bridge";
import { readyEngine } from "../../../engine/engine";
import { Problem } from "../../../engine/problem";
import { freeName, saveNewFile } from "../../../store/files";
import { remembered, SharedNote } from "../../../store/remembered";
import { gamesByScenarios } from "../../../store/setup";

/** Each value is as it was typed. Browsers hold drafts in this shape, so it may only gain options. */
interface RosterDraft {
  title: string;
  houseRules: string[];
  battle: Record<string, string>;
  sides: Side[];
  map?: string;
  carry?: Record<string, string>;
}

const emptySide = (name: string): Side => ({ name, fields: {}, pieces: [] });

const EMPTY: RosterDraft = {
  title: "My battle",
  houseRules: [],
  battle: {},
  sides: [emptySide("red"), emptySide("blue")],
  map: "",
  carry: {},
};

const drafts = new SharedNote<Record<string, RosterDraft>>("rosters", {});

export const game = remembered("roster game", gamesByScenarios.peek()[0]?.name ?? "");
export const draft = computed(() => drafts.value[game.value] ?? EMPTY);
export const rules = computed(() => [game.value, ...draft.value.houseRules]);

export function change(part: Partial<RosterDraft>): void {
  const name = game.peek();
  drafts.update((all) => ({ ...all, [name]: { ...(all[name] ?? EMPTY), ...part } }));
}

export const startAfresh = () => change(EMPTY);

/** A new roster, in which those sides come from a recorded battle. */
export function carryOn([played = "", ...houseRules]: string[], sides: string[], battle: string) {
  game.value = played;
  const carry = Object.fromEntries(sides.map((it) => [it, battle]));
  change({ ...EMPTY, title: "The next battle", houseRules, carry, sides: sides.map(emptySide) });
  addSide();
}

/** The list with another item at that place, which may be just past its end; or with none. */
export const replaced = <T>(list: T[], at: number, item: T | null): T[] =>
  list.toSpliced(at, 1, ...(item ? [item] : []));

export function changeSide(at: number, side: Side | null): void {
  change({ sides: replaced(draft.peek().sides, at, side) });
}

/** `orcs`, or else `orcs 2`. Sides and pieces are all told apart by name. */
export function unusedName(wanted: string): string {
  const everyone = draft.peek().sides.flatMap((side) => [side, ...side.pieces]);
  const taken = new Set(everyone.map((it) => it.name.toLowerCase()));
  let name = wanted;
  for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${wanted} ${number}`;
  return name;
}

export const addSide = () => changeSide(draft.peek().sides.length, emptySide(unusedName("others")));

function rosterOf(sides: Side[]): Roster {
  const { title, battle, map = "", carry: once = {} } = draft.peek();
  const stays = Object.entries(once).filter(([name]) => sides.some((it) => it.name === name));
  return { title, rules: rules.peek(), battle, sides, map, carry: Object.fromEntries(stays) };
}

/** What would keep the roster from playing, if it had these sides. */
export const faultsWith = (sides: Side[]): Promise<RosterFault[]> =>
  readyEngine().call("roster.faults", { roster: rosterOf(sides) });

const faultText = ({ owner, field, text }: RosterFault) =>
  [[owner, field].filter(Boolean).join(", "), text].filter(Boolean).join(": ");

/** Keeps it among the user's files, if it would play. Gives the file's name. */
export async function saveAsScenario(): Promise<string> {
  const roster = rosterOf(draft.peek().sides);
  const faults = await faultsWith(roster.sides);
  if (faults.length) throw Problem.saying(...faults.map(faultText));
  const stem = roster.title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["roster"];
  const name = freeName(`${stem.join("-")}.yaml`);
  return saveNewFile(name, await readyEngine().call("roster.scenario", { roster, name }));
}
