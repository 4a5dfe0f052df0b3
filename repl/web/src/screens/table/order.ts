// The order that is being put together by tapping: a piece, an action, and its arguments.

import { batch, effect, signal } from "@preact/signals";
import { tableEngine } from "../../engine/engine";
import { battleName, give } from "../../store/battle";
import { attempt, giveBuiltIn } from "./asking";
import type { Blank, Draft, MenuAction } from "./offers";

export interface Order {
  /** It tells this order from others, however it is changed. */
  id: symbol;
  action: MenuAction;
  picks: Record<string, string[]>;
  modifiers: [label: string, amount: string][];
}

export const chosenPiece = signal<string | null>(null);
export const order = signal<Order | null>(null);

export function choose(piece: string | null): void {
  batch(() => {
    chosenPiece.value = piece;
    order.value = null;
  });
}

effect(() => {
  battleName.value;
  choose(null);
});

export const askedOf = ({ action, picks, modifiers }: Order) => ({
  action: action.name,
  picks,
  modifiers: modifiers.filter(([, amount]) => amount.trim()),
});

export function amend(change: Partial<Order>): void {
  if (order.value) order.value = { ...order.value, ...change };
}

/** Gives it as it is now, which may be later than what is drawn. Nothing happens if it is unfit. */
export const commit = (forced = false): Promise<void> =>
  attempt(async () => {
    const meant = order.peek();
    if (!meant) return;
    const draft = await tableEngine.call<Draft>("orders.draft", askedOf(meant));
    const line = forced ? draft.forced : !draft.refusals.length && draft.line;
    if (!line || order.peek() !== meant) return;
    choose(null);
    await give(line);
  });

export function begin(action: MenuAction, actor: string | null = null): void {
  const picks = action.actor && actor ? { [action.actor]: [actor] } : {};
  batch(() => {
    chosenPiece.value = actor;
    order.value = { id: Symbol(), action, picks, modifiers: [] };
  });
}

/** In a list, picking a thing again takes it out. */
export function pick(blank: Blank, label: string): void {
  const picks = order.value?.picks ?? {};
  const had =
    blank.sort !== "several" ? [] : Object.hasOwn(picks, blank.name) ? picks[blank.name] : [];
  const now = had?.includes(label) ? had.filter((it) => it !== label) : [...(had ?? []), label];
  amend({ picks: { ...picks, [blank.name]: now } });
}

/** Whether the piece that began the order fills this blank. */
export const isActor = (blank: Blank): boolean =>
  blank.sort === "one" && blank.name === order.value?.action.actor && chosenPiece.value !== null;

/** The blank that a tap on a piece would fill. */
export const blankForPieces = (draft: Draft | null): Blank | undefined =>
  draft?.blanks.findLast((it) => !isActor(it) && it.choices.some((choice) => choice.side));

export function tap(piece: string, draft: Draft | null): void {
  const blank = blankForPieces(draft);
  const choice = blank?.choices.find((it) => it.label === piece);
  const isChosen = piece === chosenPiece.value;
  if (blank && choice && (choice.legal || !isChosen)) pick(blank, piece);
  else choose(isChosen ? null : piece);
}

export const run = (verb: string, ...words: string[]): Promise<void> =>
  attempt(() => giveBuiltIn(verb, ...words.map((it) => [it])));
