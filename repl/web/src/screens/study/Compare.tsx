import { signal } from "@preact/signals";
import type { ComparisonResponse, FileInfo } from "bridge";
import { Submit } from "../../parts/controls";
import { boundTo, Tick } from "../../parts/Field";
import { standing } from "../../store/battle";
import { described, filesOfSort, houseRulesFor, setup } from "../../store/setup";
import { ComparisonChart } from "./Comparison";
import { battleCount, battles, EffortFields, seed } from "./controls";
import { StudyPane } from "./Outcome";
import { StudyTask } from "./studying";
import { SubjectFields, subject, titleOf, topicOf } from "./subject";

export const comparing = new StudyTask<ComparisonResponse>();
const ticked = signal<string[]>([]);

/** The house rules that are not in force, and the user's or the game's other scenarios. */
function candidates(): FileInfo[] {
  if (subject.value === "battle") {
    const titles = standing.value?.rules ?? [];
    return houseRulesFor(titles[0] ?? null).filter((it) => !titles.includes(it.title));
  }
  const { scenario, rules } = setup.value;
  const { game = null, rules: fixed = [] } = described(scenario) ?? {};
  const scenarios = filesOfSort("scenario").filter((it) => it.game === game);
  const taken = [scenario, ...rules, ...fixed];
  return [...houseRulesFor(game), ...scenarios].filter((it) => !taken.includes(it.name));
}

function start() {
  const offered = candidates().map((it) => it.name);
  const variants = offered.filter((it) => ticked.value.includes(it));
  const given = { variants, battles: battles.value, seed: seed.value };
  comparing.start(
    "study.compare",
    topicOf(subject.value),
    given,
    battleCount() * (variants.length + 1),
  );
}

function Variants() {
  const offered = candidates();
  return (
    <fieldset class="study-ticks">
      <legend>Compare it with each of</legend>
      {offered.length === 0 && (
        <p class="dim">There is nothing yet. Write a house rule in Rules.</p>
      )}
      <div>
        {offered.map(({ name, sort }) => (
          <Tick key={name} item={name} {...boundTo(ticked)}>
            {titleOf(name)} {sort === "scenario" && <span class="dim">(scenario)</span>}
          </Tick>
        ))}
      </div>
    </fieldset>
  );
}

export function Compare() {
  return (
    <StudyPane
      title="What would change?"
      onSubmit={start}
      task={comparing}
      View={ComparisonChart}
      invitation="Fight the same battles, on the same dice, with and without a house rule, to see whether it changes who wins."
    >
      <SubjectFields />
      <Variants />
      <EffortFields />
      <Submit>Compare</Submit>
    </StudyPane>
  );
}
