import { signal } from "@preact/signals";
import { dependenciesOf, useAsking, useChoices } from "./asking";
import { Field, Invitation, StudyPane, Submit, Switch } from "./controls";
import { DistributionChart, READINGS, type Reading } from "./DistributionChart";
import { Job } from "./job";
import { Outcome } from "./Outcome";
import type { OddsResult } from "./results";
import { about, SubjectFields, subject, subjectInWords } from "./subject";

const DICE = ["2d6", "4d6kh3", "2d20kl1+5"];
const PAUSE_IN_TYPING_MS = 200;

/** On a phone, the chart must be in view as the dice are typed. */
const HAS_ROOM = matchMedia("(min-width: 861px)").matches;

export const findingOdds = new Job<OddsResult>();
const command = signal("2d6");
const formula = signal("");
const reading = signal<Reading>("exactly");

async function request() {
  const given = { command: command.value, of: formula.value };
  const asked = await about(subject.value, { call: "study.odds", given });
  return { ...asked, about: [given.command.trim(), asked.about].filter(Boolean).join(" · ") };
}

function Examples() {
  const commands = useChoices(subject.value).result.value?.value.commands ?? [];
  const take = (text: string) => {
    command.value = text;
    formula.value = "";
  };
  return (
    <fieldset class="row study-examples" aria-label="Examples">
      {[...DICE, ...commands].map((it) => (
        <button type="button" key={it} onClick={() => take(it)}>
          <code>{it}</code>
        </button>
      ))}
    </fieldset>
  );
}

function OddsChart({ odds }: { odds: OddsResult }) {
  return (
    <>
      {odds.distributions.some((it) => it.at_least) && (
        <Switch label="Chance of" options={READINGS} value={reading} />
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
  const dependencies = typed.some(Boolean) ? dependenciesOf(subject.value) : null;
  const ask = useAsking(
    findingOdds,
    dependencies && [...dependencies, ...typed],
    request,
    PAUSE_IN_TYPING_MS,
  );
  const fields = (
    <>
      <div class="study-line">
        <Field label="Dice or a command" value={command} sort="text" />
        <Submit label="Show" />
      </div>
      <Examples />
      <details class="study-more" open={HAS_ROOM}>
        <summary>
          About: {[subjectInWords(), formula.value.trim()].filter(Boolean).join(" · ")}
        </summary>
        <div class="stack">
          <SubjectFields />
          <Field
            label="A formula after the command"
            value={formula}
            sort="text"
            blank="all that may change"
          />
        </div>
      </details>
    </>
  );
  const invitation = <Invitation>Type dice or a command, or try an example.</Invitation>;
  return (
    <StudyPane title="Odds" onSubmit={ask} fields={fields}>
      <Outcome
        job={findingOdds}
        heading={(it) => (it.exact ? "Exact odds" : "Sampled odds")}
        invitation={invitation}
      >
        {(odds) => <OddsChart odds={odds} />}
      </Outcome>
    </StudyPane>
  );
}
