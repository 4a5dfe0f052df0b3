import { effect, type Signal, signal } from "@preact/signals";

/** A small setting that outlasts a reload, where the browser allows that. */
export function remembered<T>(key: string, initial: T): Signal<T> {
  const setting = signal(initial);
  try {
    setting.value = JSON.parse(localStorage.getItem(`pennon ${key}`) ?? JSON.stringify(initial));
  } catch {
    // It keeps its initial value.
  }
  effect(() => {
    const text = JSON.stringify(setting.value);
    try {
      localStorage.setItem(`pennon ${key}`, text);
    } catch {
      // It lasts for this visit.
    }
  });
  return setting;
}
