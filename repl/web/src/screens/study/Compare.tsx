import { signal } from "@preact/signals";
import { standing } from "../../store/battle";
import { described, type FileInfo, houseRulesFor, own, setup, shipped } from "../../store/setup";
import { ComparisonOutcome } from "./ComparisonChart";
import { Invitation, StudyPane, Submit } from "./controls";
import { battleCount, battles, EffortFields, seed } from "./effort";
import { Job } from "./job";
import type { ComparisonResult } from "./results";
import { about, SubjectFields, subject, titleOf } from "./subject";

export const comparing = new Job<ComparisonResult>();
const ticked = signal<string[]>([]);

/** The house rules that are not in force, and the user's or the game's other scenarios. */
function candidates(): FileInfo[] {
  if (subject.value === "battle") {
    const titles = standing.value?.rules ?? [];
    return houseRulesFor(titles[0] ?? null).filter((it) => !titles.includes(it.title));
  }
  const { scenario, rules } = setup.value;
  const { game = null, rules: fixed = [] } = described(scenario) ?? {};
  const scenarios = [...own.value, ...shipped.value].filter(
    (it) => it.sort === "scenario" && it.game === game,
  );
  const taken = [scenario, ...rules, ...fixed];
  return [...houseRulesFor(game), ...scenarios].filter((it) => !taken.includes(it.name));
}

function request() {
  const offered = candidates().map((it) => it.name);
  const variants = offered.filter((it) => ticked.value.includes(it));
  return about(subject.value, {
    call: "study.compare",
    given: { variants, battles: battles.value, seed: seed.value },
    battles: battleCount() * (variants.length + 1),
  });
}

function toggle(name: string): void {
  const others = ticked.value.filter((it) => it !== name);
  ticked.value = others.length < ticked.value.length ? others : [...others, name];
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
          <label key={name}>
            <input
              type="checkbox"
              checked={ticked.value.includes(name)}
              onChange={() => toggle(name)}
            />
            <span>
              {titleOf(name)} {sort === "scenario" && <span class="dim">(scenario)</span>}
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function Compare() {
  const fields = (
    <>
      <SubjectFields />
      <Variants />
      <EffortFields />
      <Submit label="Compare" />
    </>
  );
  const invitation = (
    <Invitation>
      Fight the same battles, on the same dice, with and without a house rule, to see whether it
      changes who wins.
    </Invitation>
  );
  return (
    <StudyPane title="What would change?" onSubmit={() => comparing.start(request)} fields={fields}>
      <ComparisonOutcome job={comparing} invitation={invitation} />
    </StudyPane>
  );
}
