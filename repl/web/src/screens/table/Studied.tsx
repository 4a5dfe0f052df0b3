// A typed `odds`, `simulate` or `advise`, which is answered while play goes on.

import { signal } from "@preact/signals";
import { Stopped } from "../../engine/engine";
import { type Block, Problem } from "../../engine/problem";
import { Blocks } from "../../parts/Blocks";
import type { LogEntry } from "../../store/standing";
import { answerStudy } from "../study/calls";

class Study {
  readonly fought = signal(0);
  readonly answer = signal<Block[] | null>(null);
  readonly control = new AbortController();

  constructor(line: string) {
    const count = (fought: number) => {
      this.fought.value = fought;
    };
    answerStudy(line, count, this.control.signal)
      .catch(
        (it) => (it instanceof Stopped ? Problem.saying("Cancelled.") : Problem.from(it)).blocks,
      )
      .then((blocks) => {
        this.answer.value = blocks;
      });
  }
}

/** Each is begun once, and goes on behind the other screens. */
const studies = new WeakMap<LogEntry, Study>();

export function Studied({ entry }: { entry: LogEntry }) {
  const study = studies.get(entry) ?? new Study(entry.typed);
  studies.set(entry, study);
  const [answer, fought] = [study.answer.value, study.fought.value];
  if (answer) return <Blocks blocks={answer} />;
  return (
    <div class="row" aria-live="off">
      <span class="dim">
        {fought ? `${fought.toLocaleString("en")} battles so far…` : "Working…"}
      </span>
      <button type="button" onClick={() => study.control.abort()}>
        Cancel
      </button>
    </div>
  );
}
