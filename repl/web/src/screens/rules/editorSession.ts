// One open text: its editor, and what the engine has found in it.

import { type ReadonlySignal, signal } from "@preact/signals";
import type { Definition, EditorDiagnostic, Review, TriedExample } from "bridge";
import { useEffect } from "preact/hooks";
import { studyEngine } from "../../engine/engine";
import { Task, useQuery } from "../../engine/task";
import { files } from "../../store/files";
import type { Editor } from "./editor/editor";
import { isRuleFile, type Language } from "./language";

const PAUSE_BEFORE_REVIEW = 150;
const PAUSE_BEFORE_RUNNING = 100;

/** How a text that is the user's own is changed. */
interface Saving {
  allowed: ReadonlySignal<boolean>;
  save: (text: string) => void;
}

/** What came of running rules: a rule file's examples, or the opening of a scenario. */
interface Trial {
  text: string;
  examples: TriedExample[];
  problems: EditorDiagnostic[];
  finished: boolean;
}

export class EditorSession {
  readonly editor = signal<Editor | null>(null);
  readonly cursor = signal<number | null>(null);
  /** A definition in another file, while that is being looked at. */
  readonly elsewhere = signal<Definition | null>(null);
  /** The last thing that the user asked for. */
  readonly action = new Task();
  /** The review and the trial are each of the `text` that they hold, which may have changed. */
  readonly review = new Task<Review & { text: string }>();
  readonly trial = signal<Trial | null>(null);
  readonly running = new Task<void>();

  constructor(
    readonly language: Language,
    readonly text: ReadonlySignal<string>,
    readonly saving: Saving | null = null,
  ) {}

  get editable(): boolean {
    return this.saving?.allowed.value ?? false;
  }

  /** Whether the latest review found no errors. */
  get sound(): boolean {
    return this.review.result.value?.problems.every((it) => it.warning) ?? false;
  }

  onEdit = (text: string) => {
    this.action.problem.value = null;
    this.saving?.save(text);
  };

  onCursor = (at: number) => {
    this.cursor.value = at;
  };

  onFormat = () =>
    this.action.run(async () => {
      if (!this.editable || !isRuleFile(this.language.name)) return;
      const text = this.text.peek();
      const changes = await this.language.format(text);
      this.editor.peek()?.change(text, changes);
    });

  onDefine = () =>
    this.action.run(async () => {
      const found = await this.language.define(this.text.peek(), this.cursor.peek() ?? 0);
      if (found?.name === this.language.name) this.editor.peek()?.select(found);
      else this.elsewhere.value = found;
    });
}

async function runRules({ language, trial }: EditorSession, text: string, cancelled: AbortSignal) {
  if (!isRuleFile(language.name)) {
    const problems = await language.opening(text, cancelled);
    trial.value = { text, examples: [], problems, finished: true };
    return;
  }
  let examples: TriedExample[] = [];
  for (let finished = false; !finished; ) {
    const more = await language.examples(text, examples.length, cancelled);
    examples = [...examples, ...more];
    finished = more.length === 0;
    const problems = examples.flatMap((it) => (it.own ? it.problems : []));
    trial.value = { text, examples, problems, finished };
  }
}

/** Reviews the text when it changes, or any file that it may build on. If it is sound, runs it. */
export function useChecks(session: EditorSession): void {
  const { language, review, running } = session;
  const [text, reviewed] = [session.text.value, review.result.value];
  const check = async (cancelled: AbortSignal) => ({
    ...(await language.review(text, cancelled)),
    text,
  });
  const run = (cancelled: AbortSignal) => runRules(session, text, cancelled);
  const canRun = session.sound && reviewed?.text === text;
  useQuery(check, [text, files.value], { task: review, pause: PAUSE_BEFORE_REVIEW });
  useQuery(canRun ? run : null, [reviewed], { task: running, pause: PAUSE_BEFORE_RUNNING });
  useEffect(() => {
    studyEngine.prepare();
    return running.clear;
  }, [running]);
}
