import "./battles.css";
import { useSignal } from "@preact/signals";
import { offline } from "../../shell/offline";
import { route } from "../../shell/route";
import { chooseScenario } from "../../store/setup";
import { Opener } from "./Opener";
import { OwnFiles } from "./OwnFiles";
import { Roster } from "./roster/Roster";
import { Scenarios } from "./Scenarios";
import { StartDialog } from "./StartDialog";
import { StoredBattles } from "./StoredBattles";

const OFFLINE = {
  coming: "",
  ready: "This page now works offline.",
  outdated: "This page works offline. Close all its tabs to get the newer version.",
  refused: "This browser will not keep the page for use offline.",
};

export const Battles = () => (route.value.detail === "roster" ? <Roster /> : <Home />);

function Home() {
  const chosen = useSignal<string | null>(null);
  const choose = (scenario: string | null) => {
    if (scenario) chooseScenario(scenario);
    chosen.value = scenario;
  };
  return (
    <div class="stack">
      <header class="battles-welcome">
        <div>
          <h1>Mass combat, at your table</h1>
          <p>Pennon keeps the numbers, applies the rules and shows its working.</p>
        </div>
        <div class="row">
          <Opener onScenario={choose} />
          <a class="button" href="#battles/roster">
            Draw up a roster
          </a>
        </div>
      </header>
      <StoredBattles />
      <Scenarios onChoose={choose} />
      <OwnFiles />
      <footer class="battles-footer">
        Nothing that you do here leaves this device. {OFFLINE[offline.value]}{" "}
        <a href="licences.txt" target="_blank" rel="noopener">
          Licences
        </a>
      </footer>
      {chosen.value && <StartDialog scenario={chosen.value} onClose={() => choose(null)} />}
    </div>
  );
}
