// The players' view. It is remembered, so that a reload does not show them what was hidden.

import { useEffect } from "preact/hooks";
import { battleName, hide, standing } from "../../store/battle";
import { SharedNote } from "../../store/remembered";
import { tableAction } from "./asking";

/** The hidden side of each battle that has one. A name may be used again, but hardly a seed too. */
const hiddenSides = new SharedNote<Record<string, string | undefined>>("hidden sides", {});

const key = () => `${standing.value?.seed} ${battleName.value}`;

export function hideSide(side: string | null): void {
  hiddenSides.update((all) => ({ ...all, [key()]: side ?? undefined }));
}

/** False while the engine's view is not the one that is wanted, and so must not be drawn. */
export function usePlayerView(): boolean {
  const [now, side] = [standing.value, hiddenSides.value[key()]];
  const wanted = now?.status.sides.find((it) => it.name === side)?.name ?? null;
  const isRight = !now || now.hidden === wanted;
  useEffect(() => {
    if (!isRight) tableAction.run(() => hide(wanted));
  }, [isRight, wanted]);
  return isRight;
}
