import { tableEngine } from "../engine/engine";
import { useQuery } from "../engine/task";
import { standing } from "../store/battle";
import { type StoredBattle, storedBattles } from "../store/stored";
import { useWindowEvent } from "./controls";

/** The stored battles, null until they are known. Another tab's changes show as they are made. */
export function useStoredBattles() {
  const dependencies = [standing.value, tableEngine.unstored.value];
  const query = useQuery(storedBattles, dependencies);
  const refresh = () => query.replace(storedBattles, dependencies);
  useWindowEvent("storage", refresh);
  return { battles: query.result.value, refresh };
}

export const plural = (count: number, what: string) => `${count} ${what}${count === 1 ? "" : "s"}`;

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const whenText = ({ modified }: StoredBattle): string =>
  modified === null ? "not saved" : WHEN.format(modified);
