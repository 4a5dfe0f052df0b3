import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";

/** The one dialog that is open over the table. */
export const dialog = signal<ComponentChildren>(null);

export function open(content: ComponentChildren): void {
  dialog.value = content;
}

export const close = (): void => open(null);
