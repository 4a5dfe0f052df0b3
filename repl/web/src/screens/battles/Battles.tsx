import "./battles.css";
import { useState } from "preact/hooks";
import { Button, QuietButton } from "../../parts/controls";
import { offline } from "../../shell/offline";
import { route } from "../../shell/route";
import { downloadFile, files } from "../../store/files";
import { chooseScenario, own } from "../../store/setup";
import { editAddress, isEditable } from "../rules/ownFiles";
import { DeleteFileDialog } from "./DeleteDialog";
import { Opener } from "./Opener";
import { OpponentDialog } from "./Opponent";
import { Roster } from "./roster/Roster";
import { Scenarios, StartDialog } from "./Scenarios";
import { StoredBattles } from "./StoredBattles";

function About({ name }: { name: string }) {
  const file = own.value.find((it) => it.name === name);
  const facts = new Set([file?.sort, file?.title, file?.game].filter((it) => it && it !== name));
  return <small>{[...facts].join(" · ")}</small>;
}

function OwnFiles() {
  const [name, doom] = useState<string | null>(null);

  if (files.value.size === 0) return null;
  return (
    <section class="sheet" aria-labelledby="battles-files">
      <h2 id="battles-files">Your files</h2>
      <ul class="battles-list">
        {[...files.value.keys()].sort().map((it) => (
          <li key={it} aria-label={it}>
            <div>
              <strong>{it}</strong> <About name={it} />
            </div>
            <div class="row">
              {isEditable(it) && (
                <a class="button" href={editAddress(it)}>
                  Edit
                </a>
              )}
              <Button onClick={() => downloadFile(it)}>Download</Button>
              <QuietButton onClick={() => doom(it)}>Delete</QuietButton>
            </div>
          </li>
        ))}
      </ul>
      {name && <DeleteFileDialog name={name} onClose={() => doom(null)} />}
    </section>
  );
}

const OFFLINE = {
  coming: "",
  ready: "This page now works offline.",
  outdated: "This page works offline. Close all its tabs to get the newer version.",
  refused: "This browser will not keep the page for use offline.",
};

export const Battles = () => (route.value.detail === "roster" ? <Roster /> : <Home />);

function Home() {
  const [chosen, setChosen] = useState<string | null>(null);
  const [isChallenging, challenge] = useState(false);
  const choose = (scenario: string | null) => {
    if (scenario) chooseScenario(scenario);
    setChosen(scenario);
  };
  return (
    <div class="stack">
      <header class="battles-welcome">
        <div>
          <h1>Mass combat, at your table</h1>
          <p>Pennon keeps the numbers, applies the rules and shows its working.</p>
        </div>
        <div class="row">
          <Button class="primary" onClick={() => challenge(true)}>
            Play against the computer
          </Button>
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
      {isChallenging && <OpponentDialog onClose={() => challenge(false)} />}
      {chosen && <StartDialog scenario={chosen} onClose={() => choose(null)} />}
    </div>
  );
}
