// Starts a battle against the computer.

import { useState } from "preact/hooks";
import type { Given } from "../../engine/engine";
import { useAction } from "../../engine/task";
import { ProblemView } from "../../parts/Blocks";
import { Dialog, Form, Submit, Switch } from "../../parts/controls";
import { Field } from "../../parts/Field";
import { goTo } from "../../shell/route";
import { started, untilStarted } from "../../shell/starting";
import { standing, startBattle } from "../../store/battle";
import { filesOfSort, isOneSided } from "../../store/setup";
import { run } from "../table/order";

type Strength = Given<"battle.start">["strength"];

export const STRENGTHS: [Strength, string][] = [
  ["easy", "Easy"],
  ["normal", "Normal"],
  ["hard", "Hard"],
];

export function OpponentDialog({ onClose }: { onClose: () => void }) {
  const scenarios = filesOfSort("scenario")
    .filter((it) => it.sides.length > 1 && !isOneSided(it.name))
    .sort((a, b) => +b.has_map - +a.has_map || `${a.game}`.localeCompare(`${b.game}`));
  const [name, setName] = useState(scenarios[0]?.name);
  const [wanted, setSide] = useState("");
  const [strength, setStrength] = useState<Strength>("normal");
  const sides = scenarios.find((it) => it.name === name)?.sides ?? [];
  const side = sides.includes(wanted) ? wanted : (sides[0] ?? "");
  const task = useAction(name);

  async function start() {
    await untilStarted();
    const computer = sides.filter((it) => it !== side);
    await startBattle(name ?? "", [], "", { computer, strength });
    goTo("table");
    if (standing.peek()?.computers_turn) run("computer");
  }
  return (
    <Dialog title="Play against the computer" onClose={onClose}>
      <Form onSubmit={() => task.run(start)}>
        <Field
          label="Battle"
          options={scenarios.map((it) => [it.name, `${it.title} (${it.game})`])}
          value={name}
          onChange={setName}
        />
        <Field label="Your side" options={sides} value={side} onChange={setSide} />
        <div class="row">
          <Switch options={STRENGTHS} value={strength} onChange={setStrength} />
        </div>
        <Submit class="primary battles-go" disabled={task.busy.value}>
          Start
        </Submit>
        {task.busy.value && !started.value && <p role="status">Waiting for the engine to load…</p>}
        <ProblemView problem={task.problem.value} />
      </Form>
    </Dialog>
  );
}
