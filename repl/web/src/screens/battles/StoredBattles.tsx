import { useState } from "preact/hooks";
import { useAction } from "../../engine/task";
import { outcomeText } from "../../parts/Battlefield";
import { ProblemView } from "../../parts/Blocks";
import { Button, PrimaryButton, QuietButton } from "../../parts/controls";
import { plural, useStoredBattles, whenText } from "../../parts/stored";
import { addressOf, goTo } from "../../shell/route";
import { untilStarted } from "../../shell/starting";
import { battleName, deleteBattle, downloadBattle, resumeBattle } from "../../store/battle";
import type { StoredBattle } from "../../store/stored";
import { DeleteDialog } from "./DeleteDialog";

const FEW = 3;

async function resume(name: string): Promise<void> {
  await untilStarted();
  await resumeBattle(name);
  goTo("table");
}

const remove = (name: string) => untilStarted().then(() => deleteBattle(name));

function Row({ battle, onDelete }: { battle: StoredBattle; onDelete: () => void }) {
  const { busy, problem, run } = useAction();
  const { name, summary } = battle;
  const facts = [name, summary && plural(summary.played, "command"), whenText(battle)];
  return (
    <li aria-label={name}>
      <div>
        <strong>{summary?.title ?? name}</strong>{" "}
        {name === battleName.value && <span class="battles-tag">on the table</span>}{" "}
        {summary?.outcome && <span class="green">{outcomeText(summary.outcome)}</span>}
        <small>{facts.filter(Boolean).join(" · ")}</small>
      </div>
      <div class="row">
        <PrimaryButton disabled={busy.value} onClick={() => run(() => resume(name))}>
          Resume
        </PrimaryButton>
        <a class="button" href={addressOf("replay", name)}>
          Replay
        </a>
        <Button onClick={() => run(() => downloadBattle(name))}>Download</Button>
        <QuietButton onClick={onDelete}>Delete</QuietButton>
      </div>
      <ProblemView problem={problem.value} />
    </li>
  );
}

export function StoredBattles() {
  const { battles, refresh } = useStoredBattles();
  const [all, setAll] = useState(false);
  const [name, doom] = useState<string | null>(null);
  if (!battles?.length) return null;

  const shown = battles.filter((it, at) => all || at < FEW || it.name === battleName.value);
  return (
    <section class="sheet" aria-labelledby="battles-stored">
      <h2 id="battles-stored">Your battles</h2>
      <p class="dim">
        Each command is saved in this browser. Browsers do clear their storage, so download any
        battle that you want to keep.
      </p>
      <ul class="battles-list">
        {shown.map((it) => (
          <Row key={it.name} battle={it} onDelete={() => doom(it.name)} />
        ))}
      </ul>
      {battles.length > FEW && (
        <Button onClick={() => setAll(!all)}>
          {all ? "Show fewer" : `Show all ${battles.length}`}
        </Button>
      )}
      {name && (
        <DeleteDialog
          name={name}
          onDownload={() => downloadBattle(name)}
          onDelete={() => remove(name).then(refresh)}
          onClose={() => doom(null)}
        />
      )}
    </section>
  );
}
