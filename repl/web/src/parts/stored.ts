import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { tableEngine } from "../engine/engine";
import { standing } from "../store/battle";
import { type StoredBattle, storedBattles } from "../store/stored";

/** The stored battles, null until they are known. Another tab's changes show as they are made. */
export function useStoredBattles() {
  const battles = useSignal<StoredBattle[] | null>(null);
  const refresh = async () => {
    battles.value = await storedBattles();
  };
  useEffect(() => {
    refresh();
    addEventListener("storage", refresh);
    return () => removeEventListener("storage", refresh);
  }, [standing.value, tableEngine.unstored.value]);
  return { battles: battles.value, refresh };
}

export const commandsText = (count: number): string => `${count} command${count === 1 ? "" : "s"}`;

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const whenText = ({ modified }: StoredBattle): string =>
  modified === null ? "not saved" : WHEN.format(modified);
