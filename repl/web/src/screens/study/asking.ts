// Asks the engine again whenever what a question rests on has changed.

import { useEffect } from "preact/hooks";
import { standing } from "../../store/battle";
import { files } from "../../store/files";
import { setup } from "../../store/setup";
import { Job, type Request } from "./job";
import type { Choices } from "./results";
import { about, type Subject } from "./subject";

const askedOf = new WeakMap<object, unknown[]>();

/** What an answer about it rests on. It is null until there is something to ask about. */
export function dependenciesOf(which: Subject): unknown[] | null {
  if (which === "battle") return standing.value && [standing.value];
  return setup.value.scenario ? [JSON.stringify(setup.value), files.value] : null;
}

function isNew(job: object, dependencies: unknown[]): boolean {
  const asked = askedOf.get(job);
  return asked?.length !== dependencies.length || dependencies.some((it, at) => it !== asked[at]);
}

/** Starts the job after a `pause`, unless it has these `dependencies` already. Gives "ask now". */
export function useAsking<T>(
  job: Job<T>,
  dependencies: unknown[] | null,
  request: () => Promise<Request>,
  pause = 0,
): () => void {
  const ask = () => {
    if (!dependencies) return;
    askedOf.set(job, dependencies);
    job.start(request);
  };
  useEffect(() => {
    if (!dependencies && askedOf.delete(job)) job.clear();
    const timer = setTimeout(() => dependencies && isNew(job, dependencies) && ask(), pause);
    return () => clearTimeout(timer);
  });
  return ask;
}

const listings = { battle: new Job<Choices>(), setup: new Job<Choices>() };

export function useChoices(which: Subject): Job<Choices> {
  const request = () => about(which, { call: "study.choices", given: {} });
  useAsking(listings[which], dependenciesOf(which), request);
  return listings[which];
}
