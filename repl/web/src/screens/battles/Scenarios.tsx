import type { FileInfo } from "bridge";
import { useState } from "preact/hooks";
import { useAction } from "../../engine/task";
import { sideColour } from "../../parts/Battlefield";
import { ProblemView } from "../../parts/Blocks";
import { Button, Dialog, Form, Submit } from "../../parts/controls";
import { Field } from "../../parts/Field";
import { SetupRules } from "../../parts/SetupPicker";
import { goTo } from "../../shell/route";
import { started, untilStarted } from "../../shell/starting";
import { startBattle } from "../../store/battle";
import { described, gamesByScenarios, own, setup, titlesOf } from "../../store/setup";

type OnChoose = (scenario: string) => void;

interface ShelfProps {
  title: string;
  about?: string;
  scenarios: FileInfo[];
  /** The user's own may share a title, and be for any game. */
  withFiles?: boolean;
  onChoose: OnChoose;
}

function Shelf({ title, about, scenarios, withFiles, onChoose }: ShelfProps) {
  if (scenarios.length === 0) return null;
  return (
    <div class={withFiles ? "sheet battles-game battles-own" : "sheet battles-game"}>
      <h3>{title}</h3>
      {about && <p class="dim">{about}</p>}
      <div class="battles-choices">
        {scenarios.map((it) => (
          <Button key={it.name} onClick={() => onChoose(it.name)}>
            <strong>{it.title}</strong>{" "}
            <small>
              {it.sides.map((side, index) => (
                <span class="battles-side" style={sideColour(index)}>
                  {side}{" "}
                </span>
              ))}
            </small>
            {withFiles && <small>{[it.name, it.game].filter(Boolean).join(" · ")}</small>}
          </Button>
        ))}
      </div>
    </div>
  );
}

export function Scenarios({ onChoose }: { onChoose: OnChoose }) {
  return (
    <section aria-labelledby="battles-start">
      <h2 id="battles-start">Start a battle</h2>
      <div class="battles-games">
        <Shelf
          title="Your own"
          scenarios={own.value.filter((it) => it.sort === "scenario")}
          withFiles
          onChoose={onChoose}
        />
        {gamesByScenarios.value.map(({ name, title, about, scenarios }) => (
          <Shelf key={name} title={title} about={about} scenarios={scenarios} onChoose={onChoose} />
        ))}
      </div>
    </section>
  );
}

export function StartDialog({ scenario, onClose }: { scenario: string; onClose: () => void }) {
  const [seed, setSeed] = useState("");
  const about = described(scenario);
  const { rules } = setup.value;
  const task = useAction(seed, rules);

  const start = async () => {
    await untilStarted();
    await startBattle(scenario, rules, seed.trim());
    goTo("table");
  };
  const label = (
    <>
      Seed <small class="dim">(optional) The same number gives the same dice.</small>
    </>
  );

  return (
    <Dialog title={about?.title ?? scenario} onClose={onClose}>
      <Form onSubmit={() => task.run(start)}>
        <div class="dim">
          {about?.game && <div>{`${about.game}: ${about.sides.join(" against ")}`}</div>}
          House rules chosen: {titlesOf(rules).join(", ") || "none"}
        </div>
        <div class="row">
          <Submit class="primary battles-go" disabled={task.busy.value}>
            Start
          </Submit>
          <a class="button" href="#study">
            See who would win
          </a>
        </div>
        {task.busy.value && !started.value && <p role="status">Waiting for the engine to load…</p>}
        <ProblemView problem={task.problem.value} />
        <Field label={label} inputMode="numeric" value={seed} onChange={setSeed} />
        <SetupRules />
      </Form>
    </Dialog>
  );
}
