import { signal } from "@preact/signals";
import type { OddsResponse } from "bridge";
import { useQuery } from "../../engine/task";
import { Button, Submit } from "../../parts/controls";
import type { Reading } from "./Bars";
import { DistributionChart, READINGS } from "./Bars";
import { StudySwitch, Typed } from "./controls";
import { StudyPane } from "./Outcome";
import { StudyTask } from "./studying";
import { dependenciesOf, SubjectFields, subject, topicOf, useChoices } from "./subject";

const DICE = ["2d6", "4d6kh3", "2d20kl1+5"];
const PAUSE_IN_TYPING_MS = 200;

/** On a phone, the chart must be in view as the dice are typed. */
const HAS_ROOM = matchMedia("(min-width: 861px)").matches;

export const findingOdds = new StudyTask<OddsResponse>();
const command = signal("2d6");
const formula = signal("");
const reading = signal<Reading>("exactly");

function Examples() {
  const commands = useChoices(subject.value).result.value?.commands ?? [];
  const take = (text: string) => {
    command.value = text;
    formula.value = "";
  };
  return (
    <fieldset class="row study-examples" aria-label="Examples">
      {[...DICE, ...commands].map((it) => (
        <Button key={it} onClick={() => take(it)}>
          <code>{it}</code>
        </Button>
      ))}
    </fieldset>
  );
}

function OddsChart({ result: odds }: { result: OddsResponse }) {
  return (
    <>
      {odds.distributions.some((it) => it.at_least) && (
        <StudySwitch label="Chance of" options={READINGS} value={reading} />
      )}
      <div class="study-distributions">
        {odds.distributions.map((it) => (
          <DistributionChart of={it} reading={reading.value} />
        ))}
      </div>
    </>
  );
}

export function Odds() {
  const typed = [command.value.trim(), formula.value.trim()];
  const [topic, base] = [topicOf(subject.value), dependenciesOf(subject.value)];
  const dependencies = [...(base ?? []), ...typed];
  const words = [typed[0], topic.words].filter(Boolean).join(" · ");
  const given = { command: command.value, of: formula.value };
  const isAsked = base && typed.some(Boolean);
  const work = isAsked ? findingOdds.work("study.odds", { ...topic, words }, given) : null;
  useQuery(work, dependencies, { task: findingOdds, pause: PAUSE_IN_TYPING_MS });
  const ask = () => work && findingOdds.replace(work, dependencies);
  return (
    <StudyPane
      title="Odds"
      onSubmit={ask}
      task={findingOdds}
      View={OddsChart}
      invitation="Type dice or a command, or try an example."
    >
      <div class="study-line">
        <Typed label="Dice or a command" value={command} sort="text" />
        <Submit>Show</Submit>
      </div>
      <Examples />
      <details class="study-more" open={HAS_ROOM}>
        <summary>About: {[topic.words, formula.value.trim()].filter(Boolean).join(" · ")}</summary>
        <div class="stack">
          <SubjectFields />
          <Typed
            label="A formula after the command"
            value={formula}
            sort="text"
            blank="all that may change"
          />
        </div>
      </details>
    </StudyPane>
  );
}
