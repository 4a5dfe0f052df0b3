// Decides when a text is checked. One question of each speed is out at a time, so none pile up.

import { effect, type ReadonlySignal, signal } from "@preact/signals";
import { Stopped } from "../../engine/engine";
import { Problem } from "../../engine/problem";
import { prepareToStudy } from "../../engine/queue";
import { files } from "../../store/files";
import { type Diagnostic, type Example, isRuleFile, type Language, type Review } from "./language";

const PAUSE_BEFORE_REVIEW = 150;
const PAUSE_BEFORE_RUNNING = 100;

/** What came of running rules: a rule file's examples, or the opening of a scenario. */
export interface Trial {
  text: string;
  examples: Example[];
  problems: Diagnostic[];
  finished: boolean;
}

const pause = (time: number) => new Promise((resume) => setTimeout(resume, time));

export class Checks {
  /** Each is of the `text` that it holds, which may since have changed. */
  readonly review = signal<(Review & { text: string }) | null>(null);
  readonly trial = signal<Trial | null>(null);
  readonly failure = signal<Problem | null>(null);
  /** How many changes there have been. Work for an earlier moment is given up. */
  private moment = 0;
  private reviewing = Promise.resolve();
  private running = Promise.resolve();

  constructor(
    readonly language: Language,
    readonly text: ReadonlySignal<string>,
  ) {}

  /** Whether the latest review found no errors. */
  get sound(): boolean {
    return this.review.value?.problems.every((it) => it.warning) ?? false;
  }

  /** Gives the way to stop. */
  watch(): () => void {
    prepareToStudy();
    const stop = effect(() => {
      files.value; // A file that this one builds on may have changed.
      void this.check(this.text.value, ++this.moment);
    });
    return () => {
      stop();
      this.moment++;
    };
  }

  private async check(text: string, moment: number): Promise<void> {
    const isCurrent = () => moment === this.moment;
    const enqueue = (before: Promise<void>, work: () => Promise<void>) =>
      before.then(() => (isCurrent() ? work() : undefined)).catch((it) => this.failed(it, moment));

    await pause(PAUSE_BEFORE_REVIEW);
    this.reviewing = enqueue(this.reviewing, async () => {
      this.review.value = { ...(await this.language.review(text)), text };
      this.failure.value = null;
    });
    await this.reviewing;
    await pause(PAUSE_BEFORE_RUNNING);
    if (this.sound) this.running = enqueue(this.running, () => this.run(text, isCurrent));
  }

  private failed(error: unknown, moment: number): void {
    if (moment !== this.moment) return;
    // Cancelling a comparison stops the engine that runs the examples too.
    if (error instanceof Stopped) void this.check(this.text.peek(), ++this.moment);
    else this.failure.value = Problem.from(error);
  }

  private async run(text: string, isCurrent: () => boolean): Promise<void> {
    if (!isRuleFile(this.language.name)) {
      const problems = await this.language.opening(text);
      this.trial.value = { text, examples: [], problems, finished: true };
      return;
    }
    let examples: Example[] = [];
    for (let finished = false; !finished && isCurrent(); ) {
      const batch = await this.language.examples(text, examples.length);
      examples = [...examples, ...batch];
      finished = batch.length === 0;
      const problems = examples.flatMap((it) => (it.own ? it.problems : []));
      this.trial.value = { text, examples, problems, finished };
    }
  }
}
