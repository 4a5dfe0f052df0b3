// One open text: its editor, its checks, and what the engine says of the word at the cursor.

import { effect, type ReadonlySignal, signal } from "@preact/signals";
import { Problem } from "../../engine/problem";
import { Checks } from "./checks";
import type { Editor } from "./editor/editor";
import { type Definition, type Explanation, isRuleFile, type Language } from "./language";

const PAUSE_BEFORE_EXPLAINING = 300;

/** How a text that is the user's own is changed. */
export interface Saving {
  allowed: ReadonlySignal<boolean>;
  save: (text: string) => void;
}

export class EditorSession {
  readonly checks: Checks;
  readonly editor = signal<Editor | null>(null);
  readonly explanation = signal<Explanation | null>(null);
  /** A definition in another file, while that is being looked at. */
  readonly elsewhere = signal<Definition | null>(null);
  /** What stopped the last thing that was asked for. */
  readonly problem = signal<Problem | null>(null);
  private readonly cursor = signal<number | null>(null);

  constructor(
    readonly language: Language,
    readonly text: ReadonlySignal<string>,
    readonly saving: Saving | null = null,
  ) {
    this.checks = new Checks(language, text);
  }

  get editable(): boolean {
    return this.saving?.allowed.value ?? false;
  }

  /** Puts the editor there, once it has loaded. Gives the way to take it out. */
  mount(host: HTMLElement): () => void {
    const stops = [this.checks.watch(), effect(() => this.explainSoon())];
    let wanted = true;
    void this.attempt(async () => {
      const { Editor } = await import("./editor/editor");
      if (!wanted) return;
      const editor = new Editor(host, this.language, this.text.peek(), {
        onEdit: (text) => this.edited(text),
        onCursor: (at) => {
          this.cursor.value = at;
        },
        onFormat: this.format,
        onDefine: this.define,
      });
      stops.push(...this.keepUp(editor), () => editor.destroy());
      this.editor.value = editor;
    });
    return () => {
      wanted = false;
      for (const stop of stops) stop();
    };
  }

  private edited(text: string): void {
    this.problem.value = null;
    this.saving?.save(text);
  }

  private keepUp(editor: Editor): (() => void)[] {
    return [
      effect(() => editor.allowEdits(this.editable)),
      // CodeMirror takes no change while it is telling of one, hence the wait.
      this.text.subscribe(() => queueMicrotask(() => editor.follow(this.text.peek()))),
      effect(() => {
        const [review, trial] = [this.checks.review.value, this.checks.trial.value];
        const failures = trial?.text === review?.text ? (trial?.problems ?? []) : [];
        if (review) editor.mark(review.text, review.colours, [...review.problems, ...failures]);
      }),
    ];
  }

  /** It waits for the review, so that an explanation never delays one. */
  private explainSoon(): (() => void) | undefined {
    const [at, text] = [this.cursor.value, this.text.value];
    if (at === null || this.checks.review.value?.text !== text) return;
    if (!isRuleFile(this.language.name)) return;
    let wanted = true;
    const timer = setTimeout(async () => {
      // If the engine has failed, the review says so.
      const found = await this.language.explain(text, at).catch(() => null);
      if (wanted) this.explanation.value = found;
    }, PAUSE_BEFORE_EXPLAINING);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }

  private async attempt(work: () => Promise<void>): Promise<void> {
    this.problem.value = null;
    await work().catch((error) => {
      this.problem.value = Problem.from(error);
    });
  }

  format = () =>
    this.attempt(async () => {
      if (!this.editable || !isRuleFile(this.language.name)) return;
      const text = this.text.peek();
      const changes = await this.language.format(text);
      this.editor.peek()?.change(text, changes);
    });

  define = () =>
    this.attempt(async () => {
      const found = await this.language.define(this.text.peek(), this.cursor.peek() ?? 0);
      if (found?.name === this.language.name) this.editor.peek()?.select(found);
      else this.elsewhere.value = found;
    });
}
