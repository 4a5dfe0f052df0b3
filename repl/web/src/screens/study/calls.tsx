// The studies that other screens offer.

import { useLayoutEffect } from "preact/hooks";
import type { Block } from "../../engine/problem";
import { enqueue } from "../../engine/queue";
import { transcript } from "../../store/battle";
import { ComparisonOutcome } from "./ComparisonChart";
import { Job } from "./job";
import type { ComparisonResult } from "./results";
import { titleOf } from "./subject";

const BATTLES = 10_000;

const comparing = new Job<ComparisonResult>();
let lastSubject = "";

interface Props {
  scenario: string;
  rules: string[];
  variants: string[];
}

/** `pennon compare SCENARIO VARIANT... --rules RULES...`. Its result says what it was of. */
export function Comparison({ scenario, rules, variants }: Props) {
  const subject = JSON.stringify([scenario, rules, variants]);
  useLayoutEffect(() => {
    if (subject !== lastSubject) comparing.clear();
    lastSubject = subject;
  }, [subject]);
  const compare = () =>
    comparing.start(() => ({
      call: "study.compare",
      given: { subject: scenario, rules, variants, battles: String(BATTLES), seed: "" },
      about: [scenario, ...rules].map(titleOf).join(" + "),
      battles: BATTLES * (variants.length + 1),
    }));
  return (
    <div class="stack">
      <div class="row">
        <button type="button" onClick={compare}>
          Compare
        </button>
      </div>
      <ComparisonOutcome job={comparing} />
    </div>
  );
}

/**
 * What the prompt would print for a typed `odds`, `simulate` or `advise`. `onProgress` is told how
 * many battles have been fought. Once `cancelled` is aborted, it throws `Stopped`.
 */
export async function answerStudy(
  line: string,
  onProgress: (fought: number) => void = () => {},
  cancelled?: AbortSignal,
): Promise<Block[]> {
  const files = { "this.battle": await transcript() };
  return enqueue("study.answer", { file: "this.battle", line }, { files, onProgress, cancelled });
}
