// The players' view. It is remembered, so that a reload does not show them what was hidden.

import { useEffect } from "preact/hooks";
import { battleName, hide, standing } from "../../store/battle";
import { SharedNote } from "../../store/remembered";
import { tableAction } from "./asking";

/** The hidden side of each battle that has one. A name may be used again, but hardly a seed too. */
const hiddenSides = new SharedNote<Record<string, string | undefined>>("hidden sides", {});
/** The battles that are played by passing one screen over. */
const passed = new SharedNote<Record<string, true | undefined>>("passed over", {});

const key = () => `${standing.value?.seed} ${battleName.value}`;

export const isPassedOver = (): boolean => passed.value[key()] ?? false;

export function chooseView(hidden: string | null, passing = false): void {
  hiddenSides.update((all) => ({ ...all, [key()]: hidden ?? undefined }));
  passed.update((all) => ({ ...all, [key()]: passing || undefined }));
}

/** The side that must take the screen before anything more is drawn. */
export function sideToPassTo(): string | null {
  const now = standing.value;
  const side = now?.status.turn?.side ?? now?.viewer ?? now?.status.sides[0]?.name;
  return side && isPassedOver() && side !== now?.viewer ? side : null;
}

/** False while the engine's view is not the one that is wanted, and so must not be drawn. */
export function usePlayerView(): boolean {
  const [now, side] = [standing.value, hiddenSides.value[key()]];
  const wanted = now?.status.sides.find((it) => it.name === side)?.name ?? null;
  const isRight = !now || (now.hidden === wanted && (isPassedOver() || now.viewer === null));
  useEffect(() => {
    if (!isRight) tableAction.run(() => hide(wanted));
  }, [isRight, wanted]);
  return isRight;
}
