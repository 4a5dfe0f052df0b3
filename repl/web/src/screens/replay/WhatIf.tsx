import { useState } from "preact/hooks";
import { ProblemView } from "../../parts/Blocks";
import { Dialog } from "../../parts/Dialog";
import { HouseRules } from "../../parts/SetupPicker";
import { useTask } from "../../parts/task";
import { goToStep, place, type Viewing, view, viewing } from "./replaying";

/** It goes to the first command that turns out differently. */
export function WhatIf({ now, onClose }: { now: Viewing; onClose: () => void }) {
  const { busy, problem, run } = useTask();
  const [chosen, choose] = useState(now.wanted.rules);
  const ask = async () => {
    await view(now.source, chosen, place.peek());
    const first = viewing.peek()?.outline.commands.findIndex((it) => it.differs) ?? -1;
    if (first >= 0) goToStep(first + 1);
    onClose();
  };
  return (
    <Dialog title="What if?" onClose={onClose}>
      <div class="stack">
        <div>
          The same commands and dice, with house rules added. Write your own on the{" "}
          <a href="#rules">Rules</a> screen.
        </div>
        <button type="button" class="primary" disabled={busy.value} onClick={() => run(ask)}>
          {chosen.length ? "Replay with these" : "Replay as it was"}
        </button>
        <ProblemView problem={problem.value} />
        <HouseRules
          game={now.outline.game}
          fixed={now.outline.rules}
          chosen={chosen}
          onChange={choose}
        />
      </div>
    </Dialog>
  );
}
