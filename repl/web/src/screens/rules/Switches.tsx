import { useState } from "preact/hooks";
import { Blocks, ProblemView } from "../../parts/Blocks";
import { Switch } from "../../parts/controls";
import { HouseRules, ScenarioSelect, SetupRules } from "../../parts/SetupPicker";
import { standing } from "../../store/battle";
import { Notice } from "./EditorPane";
import { type RulesInForce, useRulesInForce } from "./inForce";

const IN_HAND = "In this battle";
const NEXT = "In the next battle";

/** What came of the last change to the battle's rules. */
export function Outcome({ battle }: { battle: RulesInForce }) {
  const said = battle.task.result.value;
  return (
    <div class="rules-outcome">
      <ProblemView problem={battle.task.problem.value} />
      <div role="status">
        {said && (
          <div class="rules-said">
            <code>{said.typed}</code>
            <Blocks blocks={said.blocks} />
          </div>
        )}
      </div>
    </div>
  );
}

function InForceList({ battle }: { battle: RulesInForce }) {
  const [game, ...rules] = battle.rules;
  if (!game) return <p class="dim">Reading its rules…</p>;
  const chosen = rules.map((it) => it.name);
  const change = (wanted: string[]) => {
    const added = wanted.find((it) => !chosen.includes(it));
    const dropped = rules.find((it) => !wanted.includes(it.name));
    if (battle.task.busy.peek()) return;
    if (added) void battle.use(added);
    else if (dropped) void battle.unuse(dropped);
  };
  return (
    <>
      {battle.rules
        .filter((it) => it.edited)
        .map((rule) => (
          <Notice
            key={rule.name}
            text={`${rule.name} has been edited. The battle still goes by the old text.`}
            action="Put the changes in force"
            onClick={() => battle.use(rule.name)}
          />
        ))}
      <div aria-busy={battle.task.busy.value}>
        <HouseRules game={game.title} chosen={chosen} onChange={change} />
      </div>
    </>
  );
}

function InHand({ title, game }: { title: string; game: string }) {
  const battle = useRulesInForce();
  return (
    <section class="rules-in-battle" aria-label={IN_HAND}>
      <p>
        <a href="#table">{title}</a>, played by {game}.{" "}
        <span class="dim">A change takes effect at once, and Undo at the table takes it back.</span>
      </p>
      <InForceList battle={battle} />
      <Outcome battle={battle} />
    </section>
  );
}

function Next() {
  return (
    <section aria-label={NEXT}>
      <p class="dim">
        These count when you <a href="#battles">start a battle</a>, and in Study and Print.
      </p>
      <div class="stack">
        <ScenarioSelect />
        <SetupRules />
      </div>
    </section>
  );
}

/** One list shows at a time, since the two look alike. */
export function Switches() {
  const [chosen, choose] = useState(IN_HAND);
  const now = standing.value;

  return (
    <div class="sheet rules-switches">
      <h2>Switch house rules on and off</h2>
      {now && (
        <div class="row">
          <Switch
            options={[IN_HAND, NEXT].map((it) => [it, it])}
            value={chosen}
            onChange={choose}
          />
        </div>
      )}
      {now && chosen === IN_HAND ? (
        <InHand title={now.status.title} game={now.rules[0] ?? ""} />
      ) : (
        <Next />
      )}
    </div>
  );
}
