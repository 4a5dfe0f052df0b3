// Small notes that outlast a reload, where the browser allows that.

import { effect, type Signal, signal } from "@preact/signals";

/** `sessionStorage` is for this tab alone. Merely naming either may throw. */
type Place = "localStorage" | "sessionStorage";

function textOf(key: string, place: Place = "localStorage"): string | null {
  try {
    return globalThis[place].getItem(`pennon ${key}`);
  } catch {
    return null;
  }
}

export function recall<T>(key: string, otherwise: T, place: Place = "localStorage"): T {
  const text = textOf(key, place);
  try {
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

/** Told the key of each note that another tab changes. */
export function onNoteElsewhere(listener: (key: string) => void): void {
  window.addEventListener("storage", ({ key }: StorageEvent) =>
    listener(key?.replace(/^pennon /, "") ?? ""),
  );
}

/** A choice of this tab's own. A new tab starts from the latest that was made in any. */
export function remembered<T>(key: string, initial: T): Signal<T> {
  const choice = signal(recall(key, recall(key, initial), "sessionStorage"));
  let isChange = false;
  effect(() => {
    note(key, choice.value, "sessionStorage");
    if (isChange) note(key, choice.value);
    isChange = true;
  });
  return choice;
}

/** A note that all tabs add to. Each change is made to the latest version, and so undoes none. */
export class SharedNote<T> {
  private readonly held: Signal<T>;
  private seen: string | null;

  constructor(
    private readonly key: string,
    private readonly initial: T,
  ) {
    this.seen = textOf(key);
    this.held = signal(recall(key, initial));
    onNoteElsewhere(() => this.catchUp());
  }

  get value(): T {
    return this.held.value;
  }

  update(changed: (latest: T) => T): void {
    this.catchUp();
    this.held.value = changed(this.held.peek());
    note(this.key, this.held.peek());
    this.seen = textOf(this.key);
  }

  private catchUp(): void {
    const text = textOf(this.key);
    if (text !== this.seen && text !== null) this.held.value = recall(this.key, this.initial);
    this.seen = text;
  }
}
