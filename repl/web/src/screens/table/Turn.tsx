// What a side does with its turn, apart from its pieces: a hand of cards, and a hint.

import type { AdviceResponse, BattleStatus, MenuAction } from "bridge";
import { useMemo } from "preact/hooks";
import { sideEngine } from "../../engine/engine";
import { spoken } from "../../parts/Battlefield";
import { ProblemView } from "../../parts/Blocks";
import { Button } from "../../parts/controls";
import { give } from "../../store/battle";
import { StudyTask } from "../study/studying";
import { topicOf } from "../study/subject";
import { tableAction, useTableQuery } from "./asking";
import { begin, commit, pick } from "./order";

export function Hand({ action }: { action: MenuAction }) {
  const given = { action: action.name, picks: {}, modifiers: [] };
  const field = useTableQuery("orders.draft", given).result.value?.fields[0];
  const cards = field?.choices.filter((it) => it.legal) ?? [];
  if (!field) return null;
  const play = (label: string) => {
    begin(action);
    pick(field, label);
    commit();
  };
  return (
    <fieldset class="table-hand">
      <legend class="table-action">{spoken(action.name)}</legend>
      {cards.map(({ label, detail }) => (
        <Button key={label} onClick={() => play(label)}>
          <strong>{label}</strong> <small>{detail}</small>
        </Button>
      ))}
    </fieldset>
  );
}

/** It is asked of another engine, and is for this moment of the battle alone. */
export function Hint({ now }: { now: BattleStatus }) {
  const task = useMemo(() => new StudyTask<AdviceResponse>(), [now]);
  task.engine = sideEngine; // It has loaded already, for the odds.
  const ask = () => task.start("study.advise", topicOf("battle"), { piece: "" }, null);
  const [advice, busy] = [task.result.value, task.busy.value];
  const best = advice?.ranking[0];
  if (task.problem.value) return <ProblemView problem={task.problem.value} />;
  if (advice && !best) return <span role="status">{advice.heading}</span>;
  return best ? (
    <Button class="table-hint" onClick={() => tableAction.run(() => give(best.command))}>
      Try <code>{best.command}</code> <small>wins {best.share.text}</small>
    </Button>
  ) : (
    <Button onClick={busy ? task.cancel : ask}>{busy ? "Thinking…" : "Hint"}</Button>
  );
}
