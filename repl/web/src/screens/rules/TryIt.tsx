import type { FileInfo } from "bridge";
import { useState } from "preact/hooks";
import { Button, PrimaryButton } from "../../parts/controls";
import { Field } from "../../parts/Field";
import { standing } from "../../store/battle";
import {
  described,
  filesOfSort,
  isOneSided,
  rulesFitting,
  setup,
  titlesOf,
} from "../../store/setup";
import { Comparison } from "../study/Comparison";
import { useRulesInForce } from "./inForce";
import { Outcome } from "./Switches";

const fits = (rule: FileInfo, game: string | null | undefined) =>
  rule.game === null || rule.game === game;

function InHand({ rule, sound }: { rule: FileInfo; sound: boolean }) {
  const battle = useRulesInForce();
  const [game] = battle.rules;
  const inForce = battle.rules.find((it) => it.name === rule.name);
  const busy = battle.task.busy.value;
  if (!game) return null;
  if (!inForce && !fits(rule, game.title)) {
    return <p class="dim">The battle in hand is played by {game.title}, which this is not for.</p>;
  }
  const state = !inForce
    ? "Not in force"
    : inForce.edited
      ? "An older text is in force"
      : "In force";
  return (
    <section class="sheet" aria-labelledby="rules-in-hand">
      <h2 id="rules-in-hand">In this battle</h2>
      <p>
        {state} in <a href="#table">{standing.value?.status.title}</a>.
      </p>
      <div class="row">
        {(!inForce || inForce.edited) && (
          <PrimaryButton disabled={!sound} onClick={() => busy || battle.use(rule.name)}>
            {inForce ? "Put the changes in force" : "Use it now"}
          </PrimaryButton>
        )}
        {inForce && inForce !== game && (
          <Button onClick={() => busy || battle.unuse(inForce)}>Switch it off</Button>
        )}
      </div>
      <Outcome battle={battle} />
    </section>
  );
}

/** The setup's other house rules count on both sides of the comparison, if they fit its game. */
function OnAScenario({ rule }: { rule: FileInfo }) {
  const [picked, pick] = useState<string | null>(null);
  const scenarios = filesOfSort("scenario").filter(
    (it) => fits(rule, it.game) && !it.rules.includes(rule.name),
  );
  const next = setup.value;
  const named = (name: string | null) => scenarios.find((it) => it.name === name);
  const likely = [...scenarios].sort(
    (a, b) => +(b.name === next.scenario) - +(a.name === next.scenario),
  );
  const even = next.rules.includes(rule.name) ? null : likely.find((it) => !isOneSided(it.name));
  const scenario = (named(picked) ?? even ?? likely[0])?.name;
  if (!scenario) return null;
  const isNext = scenario === next.scenario;
  const others = rulesFitting(scenario).filter((it) => it !== rule.name);
  const isOn = isNext && next.rules.includes(rule.name);
  const toggle = () => {
    // A whole game takes the place of whatever comes before it.
    const withIt = rule.sort === "game" ? [rule.name, ...others] : [...others, rule.name];
    pick(scenario);
    setup.value = { scenario, rules: isOn ? others : withIt };
  };
  const beneath = rule.sort === "game" ? [] : others;
  return (
    <section class="sheet stack" aria-labelledby="rules-compare">
      <h2 id="rules-compare">What does it change?</h2>
      <Field
        label="Scenario"
        options={scenarios.map((it) => [it.name, it.title])}
        value={scenario}
        onChange={pick}
      />
      {beneath.length > 0 && (
        <p class="dim">Also in force, with it and without: {titlesOf(beneath).join(", ")}.</p>
      )}
      <Comparison scenario={scenario} rules={beneath} variants={[rule.name]} />
      <label class="rules-tick">
        <input type="checkbox" checked={isOn} onChange={toggle} />
        Use it in the next battle, with this scenario
      </label>
    </section>
  );
}

export function TryIt({ name, sound }: { name: string; sound: boolean }) {
  const rule = described(name);
  if (!rule) return null;
  return (
    <>
      {standing.value && <InHand rule={rule} sound={sound} />}
      <OnAScenario rule={rule} />
    </>
  );
}
