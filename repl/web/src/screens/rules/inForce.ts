// The rules of the battle in hand, and the commands that change them.

import { useSignal, useSignalEffect } from "@preact/signals";
import { tableEngine } from "../../engine/engine";
import { Problem } from "../../engine/problem";
import { useTask } from "../../parts/task";
import { goTo } from "../../shell/route";
import { asking, give, standing } from "../../store/battle";
import { files } from "../../store/files";
import type { LogEntry } from "../../store/standing";

const PAUSE_WHILE_TYPING = 200;

/** As in `interpreter/api/authoring.py`. */
export interface InForce {
  name: string;
  title: string;
  about: string;
  edited: boolean;
  rereads: boolean;
}

const quoted = (name: string) =>
  /^[\w./-]+$/.test(name) ? name : `"${name.replaceAll('"', '""')}"`;

export function useRulesInForce() {
  /** The game comes first. It is empty until the engine has answered. */
  const rules = useSignal<InForce[]>([]);
  /** What the table said of the last change. */
  const said = useSignal<LogEntry | null>(null);
  const task = useTask();

  async function refresh(): Promise<void> {
    rules.value = standing.peek() ? await tableEngine.call("authoring.in_force") : [];
  }

  useSignalEffect(() => {
    standing.value;
    files.value;
    // It fails only if the battle has just been closed.
    const timer = setTimeout(() => refresh().catch(() => {}), PAUSE_WHILE_TYPING);
    return () => clearTimeout(timer);
  });

  const command = (line: string) =>
    task.run(async () => {
      said.value = null;
      // Any other command would drop the one that is waiting.
      if (asking.peek()) throw Problem.saying("The table is waiting for an answer. Give it first.");
      const reply = await give(line);
      if (reply.question) return goTo("table");
      await refresh();
      const entry = reply.entries.at(-1) ?? null;
      if (entry && !entry.ok) throw new Problem(entry.blocks);
      said.value = entry;
    });

  return {
    rules,
    said,
    task,
    use: (name: string) => command(`use ${quoted(name)}`),
    unuse: (name: string) => command(`unuse ${quoted(name)}`),
    update: (rule: InForce) => command(rule.rereads ? "reload" : `use ${quoted(rule.name)}`),
  };
}

export type RulesInForce = ReturnType<typeof useRulesInForce>;
