import { useState } from "preact/hooks";
import { Problem } from "../../engine/problem";
import { useAction } from "../../engine/task";
import { Battlefield, Headline, outcomeText } from "../../parts/Battlefield";
import { Blocks, ProblemView } from "../../parts/Blocks";
import { Board } from "../../parts/Board";
import { Button, Dialog, PrimaryButton } from "../../parts/controls";
import { HouseRules } from "../../parts/SetupPicker";
import { plural } from "../../parts/stored";
import { goTo } from "../../shell/route";
import { titlesOf } from "../../store/setup";
import { Controls } from "./Controls";
import {
  branch,
  downloadReplay,
  goToStep,
  place,
  step,
  stepping,
  type Viewing,
  view,
  viewing,
} from "./replaying";
import { Commands, Moment } from "./Story";

/** It goes to the first command that turns out differently. */
function WhatIf({ now, onClose }: { now: Viewing; onClose: () => void }) {
  const [chosen, choose] = useState(now.wanted.rules);
  const { busy, problem, run } = useAction(chosen);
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
        <PrimaryButton disabled={busy.value} onClick={() => run(ask)}>
          {chosen.length ? "Replay with these" : "Replay as it was"}
        </PrimaryButton>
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

function whatIfText({ wanted, outline }: Viewing): string {
  const rules = titlesOf(wanted.rules).join(" and ");
  const refused = outline.commands.filter((it) => it.refused).length;
  const changed = plural(outline.commands.filter((it) => it.differs).length - refused, "command");
  return `With ${rules}: ${changed} changed${refused ? `, and ${refused} refused` : ""}`;
}

export function Viewer({ viewing, onClose }: { viewing: Viewing; onClose: () => void }) {
  const { busy, problem, run } = useAction();
  const [asking, setAsking] = useState(false);
  const { outline, source, wanted } = viewing;
  const now = step.value;
  const playOn = () => run(() => branch(viewing).then(() => goTo("table")));
  if (!now) return null;
  return (
    <>
      <header class="replay-heading">
        <div>
          <h1>{outline.title}</h1>
          <small>{`${source.name} · ${outline.game}`}</small>
        </div>
        <div class="row">
          <Button disabled={busy.value} onClick={playOn}>
            Branch here
          </Button>
          <Button onClick={() => setAsking(true)}>What if?</Button>
          <Button onClick={() => run(() => downloadReplay(viewing))}>Download</Button>
          <Button aria-label="Close the replay" onClick={onClose}>
            ×
          </Button>
        </div>
      </header>
      <ProblemView problem={problem.value ?? stepping.problem.value} />
      <ProblemView problem={outline.faults.length ? new Problem(outline.faults) : null} />
      {wanted.rules.length > 0 && (
        <details class="sheet replay-what-if">
          <summary>{whatIfText(viewing)}</summary>
          <Blocks blocks={outline.what_if} />
        </details>
      )}
      <div class="replay-columns">
        <Moment outline={outline} step={now} />
        <div class="replay-field">
          <div class="replay-headline">
            {now.status.outcome && <strong>{outcomeText(now.status.outcome)} </strong>}
            <Headline status={now.status} />
          </div>
          {now.map && <Board svg={now.map} />}
          <Battlefield status={now.status} before={now.before} />
        </div>
        <Commands outline={outline} />
      </div>
      <Controls commands={outline.commands} />
      {asking && <WhatIf now={viewing} onClose={() => setAsking(false)} />}
    </>
  );
}
