// The order that is being put together by tapping: a piece, an action, and its arguments.

import { batch, effect, signal } from "@preact/signals";
import type { ArgumentField, Draft, MenuAction } from "bridge";
import { tableEngine } from "../../engine/engine";
import { toggled } from "../../parts/Field";
import { battleName, give } from "../../store/battle";
import { giveBuiltIn, tableAction } from "./asking";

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
  tableAction.run(async () => {
    const meant = order.peek();
    if (!meant) return;
    const draft = await tableEngine.call("orders.draft", askedOf(meant));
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
export function pick(field: ArgumentField, label: string): void {
  const picks = order.value?.picks ?? {};
  const had = (Object.hasOwn(picks, field.name) && picks[field.name]) || [];
  const now = field.sort === "several" ? toggled(had, label) : [label];
  amend({ picks: { ...picks, [field.name]: now } });
}

/** Whether the piece that began the order fills this field. */
export const isActor = (field: ArgumentField): boolean =>
  field.sort === "one" && field.name === order.value?.action.actor && chosenPiece.value !== null;

/** The field that a tap on a piece would fill. */
export const fieldForPieces = (draft: Draft | null): ArgumentField | undefined =>
  draft?.fields.findLast((it) => !isActor(it) && it.choices.some((choice) => choice.side));

export function tap(piece: string, draft: Draft | null): void {
  const field = fieldForPieces(draft);
  const choice = field?.choices.find((it) => it.label === piece);
  const isChosen = piece === chosenPiece.value;
  if (field && choice && (choice.legal || !isChosen)) pick(field, piece);
  else choose(isChosen ? null : piece);
}

export const run = (verb: string, ...words: string[]): Promise<void> =>
  tableAction.run(() => giveBuiltIn(verb, ...words.map((it) => [it])));
