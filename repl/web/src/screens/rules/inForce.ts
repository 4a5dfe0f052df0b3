// The rules of the battle in hand, and the commands that change them.

import type { InForce, LogEntry } from "bridge";
import { tableEngine } from "../../engine/engine";
import { Problem } from "../../engine/problem";
import { useAction, useQuery } from "../../engine/task";
import { goTo } from "../../shell/route";
import { asking, give, standing } from "../../store/battle";
import { files } from "../../store/files";

const PAUSE_WHILE_TYPING = 200;

const quoted = (name: string) =>
  /^[\w./-]+$/.test(name) ? name : `"${name.replaceAll('"', '""')}"`;

export function useRulesInForce() {
  const ask = () => tableEngine.call("authoring.in_force", {});
  const inForce = useQuery(ask, [standing.value, files.value], { pause: PAUSE_WHILE_TYPING });
  /** Its result is what the table said of the last change, until an edit makes that old news. */
  const task = useAction<LogEntry | null>(files.value);

  const command = (line: string) =>
    task.run(async () => {
      task.forget();
      // Any other command would drop the one that is waiting.
      if (asking.peek()) throw Problem.saying("The table is waiting for an answer. Give it first.");
      const reply = await give(line);
      if (reply.question) {
        goTo("table");
        return null;
      }
      await inForce.replace(ask, [standing.peek(), files.peek()]);
      const entry = reply.entries.at(-1) ?? null;
      if (entry && !entry.ok) throw new Problem(entry.blocks);
      return entry;
    });

  return {
    /** The game comes first. It is empty until the engine has answered. */
    rules: inForce.result.value ?? [],
    task,
    /** If it is in force already, its changes go in, and no other file's. */
    use: (name: string) => command(`use ${quoted(name)}`),
    unuse: (rule: InForce) => command(`unuse ${quoted(rule.recorded_as)}`),
  };
}

export type RulesInForce = ReturnType<typeof useRulesInForce>;
