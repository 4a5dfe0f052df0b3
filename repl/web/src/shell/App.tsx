import type { ComponentType } from "preact";
import { tableEngine } from "../engine/engine";
import { ProblemView } from "../parts/Blocks";
import { Button } from "../parts/controls";
import { ManualLink } from "../parts/manual";
import { Battles } from "../screens/battles/Battles";
import { Print } from "../screens/print/Print";
import { Replay } from "../screens/replay/Replay";
import { rulesAddress } from "../screens/rules/leftOpen";
import { Rules } from "../screens/rules/Rules";
import { Study } from "../screens/study/Study";
import { Table } from "../screens/table/Table";
import { route, SCREENS, type Screen } from "./route";
import { started, startingUp } from "./starting";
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
  return (
    startingUp.problem.value && (
      <div class="banner">
        <ProblemView problem={startingUp.problem.value} />
        <Button onClick={() => location.reload()}>Try again</Button>
        <Button onClick={startingUp.clear}>Dismiss</Button>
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
            <a
              href={it === "rules" ? rulesAddress.value : `#${it}`}
              aria-current={it === screen ? "page" : undefined}
            >
              {PARTS[it].label}
            </a>
          ))}
          <ManualLink page="browser">Help</ManualLink>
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
