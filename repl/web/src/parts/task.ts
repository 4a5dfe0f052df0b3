import { useSignal } from "@preact/signals";
import { Stopped } from "../engine/engine";
import { Problem } from "../engine/problem";

/** For work that a control starts: whether it is under way, and what stopped the last of it. */
export function useTask() {
  const busy = useSignal(false);
  const problem = useSignal<Problem | null>(null);

  async function run(work: () => Promise<unknown>): Promise<void> {
    busy.value = true;
    problem.value = null;
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Stopped)) problem.value = Problem.from(error);
    } finally {
      busy.value = false;
    }
  }

  return { busy, problem, run };
}
