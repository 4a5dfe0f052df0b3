import { signal } from "@preact/signals";
import { Field, Invitation, StudyPane, Submit } from "./controls";
import { battleCount, battles, EffortFields, seed } from "./effort";
import { Job } from "./job";
import { Outcome } from "./Outcome";
import type { SimulationResult } from "./results";
import { SimulationChart } from "./SimulationChart";
import { about, SubjectFields, subject } from "./subject";

export const simulating = new Job<SimulationResult>();
const rounds = signal("");
const formula = signal("");

function request() {
  return about(subject.value, {
    call: "study.simulate",
    given: { battles: battles.value, seed: seed.value, rounds: rounds.value, of: formula.value },
    battles: battleCount(),
  });
}

export function Simulate() {
  const fields = (
    <>
      <SubjectFields />
      <EffortFields />
      <div class="study-pair">
        <Field label="Most rounds" value={rounds} blank="to the end" />
        <Field label="A formula at the end" value={formula} sort="text" />
      </div>
      <Submit label="Simulate" />
    </>
  );
  const invitation = (
    <Invitation>
      Fight it thousands of times by the game's tactic, to see who wins, how soon and at what cost.
    </Invitation>
  );
  return (
    <StudyPane title="Who wins?" onSubmit={() => simulating.start(request)} fields={fields}>
      <Outcome job={simulating} heading={(it) => it.heading} invitation={invitation}>
        {(result) => <SimulationChart result={result} />}
      </Outcome>
    </StudyPane>
  );
}
