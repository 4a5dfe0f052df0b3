// Small notes that outlast a reload, where the browser allows that.

import { effect, type Signal, signal } from "@preact/signals";

/** `sessionStorage` is for this tab alone. Merely naming either may throw. */
type Place = "localStorage" | "sessionStorage";

export function recall<T>(key: string, otherwise: T, place: Place = "localStorage"): T {
  try {
    const text = globalThis[place].getItem(`pennon ${key}`);
    return text === null ? otherwise : JSON.parse(text);
  } catch {
    return otherwise;
  }
}

/** Undefined removes the note. */
export function note(key: string, value: unknown, place: Place = "localStorage"): void {
  try {
    if (value === undefined) globalThis[place].removeItem(`pennon ${key}`);
    else globalThis[place].setItem(`pennon ${key}`, JSON.stringify(value));
  } catch {
    // Nothing that is noted here is the only copy of a battle or a file.
  }
}

export function remembered<T>(key: string, initial: T): Signal<T> {
  const setting = signal(recall(key, initial));
  effect(() => note(key, setting.value));
  return setting;
}
