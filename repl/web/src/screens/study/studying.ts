// A study and its latest result. It lives outside any screen, so it goes on behind them.

import { signal } from "@preact/signals";
import type { Call, Engine, Given, Result } from "../../engine/engine";
import { Problem } from "../../engine/problem";
import { enqueue } from "../../engine/queue";
import { stopSign } from "../../engine/stopping";
import { Task, type Work } from "../../engine/task";
import { transcript } from "../../store/battle";
import { files as ownFiles } from "../../store/files";

/** The calls whose result is a `T`. */
type CallFor<T> = { [N in Call]: Result<N> extends T ? N : never }[Call];

/** What a call takes besides its topic. */
type Rest<N extends Call> = Omit<Given<N>, "subject" | "rules">;

/** What a study is of: a scenario with its rules, or else the battle in hand. */
export interface Topic {
  subject: string | null;
  rules?: string[];
  isBattle?: boolean;
  /** To be shown with its result. */
  words: string;
}

/** Those that can give what they have so far. */
const STOPPABLE: Call[] = ["study.simulate", "study.compare", "study.balance"];

export class StudyTask<T> extends Task<T> {
  /** There is no `engine` while it waits in the queue. */
  readonly progress = signal<{ engine?: Engine; fought?: number; battles?: number | null }>({});
  /** What its result is of, and the user's files as they were when that began. */
  origin = { words: "", files: ownFiles.peek() };

  /** It takes the study engine, unless given another. */
  engine?: Engine;

  private sign: ReturnType<typeof stopSign> | null = null;

  /** It gives what it has, if it has anything. If that is slow to come, a second call cancels it. */
  stop = (): void => {
    const sign = this.sign;
    this.sign = null;
    if (sign && this.progress.peek().fought) sign.stop();
    else this.cancel();
  };

  /** A call that fights `battles` is told how many, or null if it decides that as it goes. */
  work<N extends CallFor<T>>(
    call: N,
    topic: Topic,
    given: Rest<N>,
    battles?: number | null,
  ): Work<T> {
    const { subject, rules, isBattle, words } = topic;
    return async (cancelled) => {
      const tell = (news: typeof this.progress.value) => {
        if (!cancelled.aborted) this.progress.value = { ...this.progress.peek(), ...news };
      };
      this.problem.value = null;
      this.progress.value = { battles };
      if (!subject) throw Problem.saying("Choose a scenario first.");
      const origin = { words, files: ownFiles.peek() };
      const sign = STOPPABLE.includes(call) ? stopSign() : null;
      this.sign = sign;
      const result = await enqueue(call, { subject, rules, ...given } as Given<N>, {
        cancelled,
        engine: this.engine,
        stopSign: sign?.address,
        files: isBattle ? { [subject]: await transcript() } : {},
        onBegin: (engine) => tell({ engine }),
        onProgress: battles === undefined ? undefined : (fought) => tell({ fought }),
      }).finally(sign?.stop);
      if (!cancelled.aborted) this.origin = origin;
      return result as T;
    };
  }

  start<N extends CallFor<T>>(call: N, topic: Topic, given: Rest<N>, battles: number | null) {
    return this.replace(this.work(call, topic, given, battles));
  }
}
