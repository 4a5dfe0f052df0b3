// How many battles to fight, and on which dice. A simulation and a comparison share these.

import { signal } from "@preact/signals";
import { Field } from "./controls";

export const battles = signal("10000");
export const seed = signal("");

/** For a progress bar. The bridge says what is wrong with any other text. */
export const battleCount = (): number => Number(battles.value.replace(/\D/g, ""));

export function SeedField() {
  return <Field label="Seed" value={seed} blank="any" />;
}

export function EffortFields() {
  return (
    <div class="study-pair">
      <Field label="Battles" value={battles} />
      <SeedField />
    </div>
  );
}
