import "./roster.css";
import type { PieceOptions } from "bridge";
import { useState } from "preact/hooks";
import { readyEngine } from "../../../engine/engine";
import { type Task, useAction, useQuery } from "../../../engine/task";
import { ProblemView } from "../../../parts/Blocks";
import { Button, Dialog, PrimaryButton, QuietButton } from "../../../parts/controls";
import { boundTo, Field } from "../../../parts/Field";
import { GameSelect, HouseRules } from "../../../parts/SetupPicker";
import { goTo } from "../../../shell/route";
import { untilStarted } from "../../../shell/starting";
import { startBattle } from "../../../store/battle";
import { files } from "../../../store/files";
import {
  described,
  filesOfSort,
  gamesByScenarios,
  own,
  setup,
  titlesOf,
} from "../../../store/setup";
import { addSide, change, draft, game, rules, saveAsScenario, startAfresh } from "./draft";
import { FieldGroup } from "./FieldGroup";
import { SidePanel } from "./SidePanel";

/** Troop files, and then this game's scenarios, whose pieces may be borrowed. */
function sources(): string[] {
  const title = described(game.value)?.title;
  const scenarios = filesOfSort("scenario").filter((it) => it.game === title);
  return [...filesOfSort("troops"), ...scenarios].map((it) => it.name);
}

/** What the chosen rules allow. The last answer stands until the next, unless the game changes. */
function useOptions(): Task<PieceOptions> {
  const given = { rules: rules.value, files: sources() };
  const ask = () => untilStarted().then(() => readyEngine().call("roster.options", given));
  return useQuery(ask, [JSON.stringify(given), files.value], { topic: [game.value] });
}

function Heading({ ready }: { ready: PieceOptions | null }) {
  const { title, houseRules, battle, map } = draft.value;
  const games = [...own.value.filter((it) => it.sort === "game"), ...gamesByScenarios.value];
  return (
    <div class="sheet">
      <h1>Draw up a roster</h1>
      <div class="roster-heading">
        <GameSelect games={games} {...boundTo(game)} />
        <Field
          label="Title"
          autocapitalize="on"
          value={title}
          onChange={(title) => change({ title })}
        />
        {ready?.has_board && (
          <Field
            label="Size of the map"
            blank="13 by 9"
            note="Paint it at the table, under Referee."
            value={map}
            onChange={(map) => change({ map })}
          />
        )}
      </div>
      <details>
        <summary>House rules: {titlesOf(houseRules).join(", ") || "none"}</summary>
        <HouseRules
          game={described(game.value)?.title ?? null}
          chosen={houseRules}
          onChange={(houseRules) => change({ houseRules })}
        />
      </details>
      {ready && ready.battle.length + Object.keys(battle).length > 0 && (
        <details open={ready.battle.some((it) => it.required)}>
          <summary>The battle's own fields</summary>
          <FieldGroup
            specs={ready.battle}
            values={battle}
            onChange={(battle) => change({ battle })}
          />
        </details>
      )}
    </div>
  );
}

function Finish() {
  const { busy, problem, run } = useAction(draft.value);
  const [clearing, ask] = useState(false);
  const save = async () => {
    const scenario = await saveAsScenario();
    setup.value = { scenario, rules: [] };
    return scenario;
  };
  const start = () => save().then((scenario) => startBattle(scenario, []));
  const clear = () => {
    startAfresh();
    ask(false);
  };
  return (
    <div class="sheet">
      <ProblemView problem={problem.value} />
      <div class="row">
        <PrimaryButton
          disabled={busy.value}
          onClick={() => run(() => start().then(() => goTo("table")))}
        >
          Save and start
        </PrimaryButton>
        <Button disabled={busy.value} onClick={() => run(() => save().then(() => goTo("battles")))}>
          Save for later
        </Button>
        <Button onClick={addSide}>Add a side</Button>
        <QuietButton onClick={() => ask(true)}>Clear</QuietButton>
      </div>
      {clearing && (
        <Dialog title="Clear this roster?" onClose={() => ask(false)}>
          <p>Any scenario that you have saved from it stays among your files.</p>
          <Button onClick={clear}>Clear it</Button>
        </Dialog>
      )}
    </div>
  );
}

export function Roster() {
  const { result, problem } = useOptions();
  const ready = result.value;
  return (
    <div class="stack roster">
      <Heading ready={ready} />
      <ProblemView problem={problem.value} />
      {!ready && !problem.value && <p role="status">Mustering the troops…</p>}
      {ready && (
        <>
          <div class="roster-sides">
            {draft.value.sides.map((side, index) => (
              <SidePanel key={index} side={side} index={index} options={ready} />
            ))}
          </div>
          <Finish />
        </>
      )}
    </div>
  );
}
