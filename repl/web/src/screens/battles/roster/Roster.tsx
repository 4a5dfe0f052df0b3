import "./roster.css";
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Problem } from "../../../engine/problem";
import { ProblemView } from "../../../parts/Blocks";
import { Dialog } from "../../../parts/Dialog";
import { HouseRules } from "../../../parts/SetupPicker";
import { useTask } from "../../../parts/task";
import { goTo } from "../../../shell/route";
import { untilStarted } from "../../../shell/starting";
import { startBattle } from "../../../store/battle";
import { files } from "../../../store/files";
import { described, gamesByScenarios, own, setup, shipped } from "../../../store/setup";
import { Blanks } from "./Blanks";
import { addSide, change, draft, game, rules, saveAsScenario, startAfresh } from "./draft";
import { muster, type RosterOptions } from "./muster";
import { SidePanel } from "./SidePanel";

/** Troop files, and then this game's scenarios, whose pieces may be borrowed. */
function sources(): string[] {
  const title = described(game.value)?.title;
  const all = [...own.value, ...shipped.value];
  const troops = all.filter((it) => it.sort === "troops");
  const scenarios = all.filter((it) => it.sort === "scenario" && it.game === title);
  return [...troops, ...scenarios].map((it) => it.name);
}

/** What the chosen rules allow. The last answer stands until the next, unless the game changes. */
function useRosterOptions(): RosterOptions | Problem | null {
  const found = useSignal<{ game: string; answer: RosterOptions | Problem } | null>(null);
  const wanted = [rules.value, sources()] as const;
  useEffect(() => {
    let current = true;
    untilStarted()
      .then(() => muster(...wanted))
      .catch(Problem.from)
      .then((answer) => {
        if (current) found.value = { game: game.peek(), answer };
      });
    return () => {
      current = false;
    };
  }, [JSON.stringify(wanted), files.value]);
  return found.value?.game === game.value ? found.value.answer : null;
}

function Heading({ ready }: { ready: RosterOptions | null }) {
  const { title, houseRules, battle } = draft.value;
  const games = [...own.value.filter((it) => it.sort === "game"), ...gamesByScenarios.value];
  return (
    <div class="sheet">
      <h1>Draw up a roster</h1>
      <div class="roster-heading">
        <label class="field">
          Game
          <select
            value={game.value}
            onInput={(event) => {
              game.value = event.currentTarget.value;
            }}
          >
            {!described(game.value) && <option value={game.value}>{game.value}</option>}
            {games.map((it) => (
              <option key={it.name} value={it.name}>
                {files.value.has(it.name) ? `${it.title} (${it.name})` : it.title}
              </option>
            ))}
          </select>
        </label>
        <label class="field">
          Title
          <input value={title} onInput={(event) => change({ title: event.currentTarget.value })} />
        </label>
      </div>
      <details>
        <summary>
          House rules: {houseRules.map((it) => described(it)?.title ?? it).join(", ") || "none"}
        </summary>
        <HouseRules
          game={described(game.value)?.title ?? null}
          chosen={houseRules}
          onChange={(houseRules) => change({ houseRules })}
        />
      </details>
      {ready && ready.battle.length + Object.keys(battle).length > 0 && (
        <details open={ready.battle.some((it) => it.needed)}>
          <summary>The battle's own fields</summary>
          <Blanks blanks={ready.battle} values={battle} onChange={(battle) => change({ battle })} />
        </details>
      )}
    </div>
  );
}

function Finish() {
  const { busy, problem, run } = useTask();
  const clearing = useSignal(false);
  const ask = (asking: boolean) => {
    clearing.value = asking;
  };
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
        <button
          type="button"
          class="primary"
          disabled={busy.value}
          onClick={() => run(() => start().then(() => goTo("table")))}
        >
          Save and start
        </button>
        <button
          type="button"
          disabled={busy.value}
          onClick={() => run(() => save().then(() => goTo("battles")))}
        >
          Save for later
        </button>
        <button type="button" onClick={addSide}>
          Add a side
        </button>
        <button type="button" class="quiet" onClick={() => ask(true)}>
          Clear
        </button>
      </div>
      {clearing.value && (
        <Dialog title="Clear this roster?" onClose={() => ask(false)}>
          <p>Any scenario that you have saved from it stays among your files.</p>
          <button type="button" onClick={clear}>
            Clear it
          </button>
        </Dialog>
      )}
    </div>
  );
}

export function Roster() {
  const answer = useRosterOptions();
  const ready = answer instanceof Problem ? null : answer;
  return (
    <div class="stack roster">
      <Heading ready={ready} />
      {answer instanceof Problem && <ProblemView problem={answer} />}
      {!answer && <p role="status">Mustering the troops…</p>}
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
