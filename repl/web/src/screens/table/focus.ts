// Keeps the keyboard where the next choice is to be made.

import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const isTyping = () => document.activeElement?.matches("input, select") ?? false;

/** Whenever the `step` changes, focuses the first of the `selectors` to match, unless one is typing. */
export function useFocus<T extends HTMLElement>(
  step: unknown,
  ...selectors: string[]
): RefObject<T | null> {
  const within = useRef<T>(null);
  useLayoutEffect(() => {
    const found = selectors.map((it) => within.current?.querySelector<HTMLElement>(it));
    if (!isTyping()) found.find(Boolean)?.focus();
  }, [step]);
  return within;
}

/** When the control that had the focus has gone, the field takes it. */
export function returnFocus(): void {
  if (document.activeElement !== document.body) return;
  document.querySelector<HTMLElement>(".field-piece[tabindex='0']")?.focus({ preventScroll: true });
}

function nearest(from: Element, among: HTMLElement[]): HTMLElement | undefined {
  const here = from.getBoundingClientRect();
  const distance = (it: Element) => {
    const { left, top } = it.getBoundingClientRect();
    return top === here.top
      ? Infinity
      : Math.abs(top - here.top) * 100 + Math.abs(left - here.left);
  };
  return among.toSorted((a, b) => distance(a) - distance(b))[0];
}

/** The pieces are one stop for Tab, and the arrow keys move among them. */
export function moveAmongPieces(event: KeyboardEvent): void {
  const piece = event.currentTarget as HTMLElement;
  const all = [...document.querySelectorAll<HTMLElement>("button.field-piece")];
  const at = all.indexOf(piece);
  const moves: Record<string, () => HTMLElement | undefined> = {
    ArrowLeft: () => all[at - 1],
    ArrowRight: () => all[at + 1],
    ArrowUp: () => nearest(piece, all.slice(0, at)),
    ArrowDown: () => nearest(piece, all.slice(at + 1)),
    Home: () => all[0],
    End: () => all.at(-1),
  };
  const move = moves[event.key];
  if (!move) return;
  event.preventDefault();
  move()?.focus();
}
