import type { ComponentType } from "preact";
import { tableEngine } from "../engine/engine";
import { ProblemView } from "../parts/Blocks";
import { Battles } from "../screens/battles/Battles";
import { Print } from "../screens/print/Print";
import { Replay } from "../screens/replay/Replay";
import { Rules } from "../screens/rules/Rules";
import { Study } from "../screens/study/Study";
import { Table } from "../screens/table/Table";
import { route, SCREENS, type Screen } from "./route";
import { started, startingProblem } from "./starting";
import { Unstored } from "./Unstored";

const PARTS: Record<Screen, { label: string; View: ComponentType }> = {
  battles: { label: "Battles", View: Battles },
  table: { label: "Table", View: Table },
  rules: { label: "Rules", View: Rules },
  replay: { label: "Replay", View: Replay },
  study: { label: "Study", View: Study },
  print: { label: "Print", View: Print },
};

function Loading() {
  return (
    <label class="sheet loading">
      Setting the table…
      <progress value={tableEngine.loaded.value} />
    </label>
  );
}

function StartingProblem() {
  const dismiss = () => {
    startingProblem.value = null;
  };
  return (
    startingProblem.value && (
      <div class="banner">
        <ProblemView problem={startingProblem.value} />
        <button type="button" onClick={() => location.reload()}>
          Try again
        </button>
        <button type="button" onClick={dismiss}>
          Dismiss
        </button>
      </div>
    )
  );
}

export function App() {
  const { screen } = route.value;
  const { View } = PARTS[screen];
  return (
    <>
      <header class="masthead">
        <span class="brand">
          <img src="pennon.svg" alt="" width="32" height="32" /> Pennon
        </span>
        <nav aria-label="Screens">
          {SCREENS.map((it) => (
            <a href={`#${it}`} aria-current={it === screen ? "page" : undefined}>
              {PARTS[it].label}
            </a>
          ))}
        </nav>
      </header>
      <Unstored />
      <StartingProblem />
      <main class={`screen-${screen}`}>
        {!started.value && <Loading />}
        {(started.value || screen === "battles") && <View />}
      </main>
    </>
  );
}
