import { useSignal } from "@preact/signals";
import { outcomeText } from "../../parts/Battlefield";
import { ProblemView } from "../../parts/Blocks";
import { commandsText, useStoredBattles, whenText } from "../../parts/stored";
import { useTask } from "../../parts/task";
import { addressOf, goTo } from "../../shell/route";
import { untilStarted } from "../../shell/starting";
import { battleData, battleName, deleteBattle, resumeBattle } from "../../store/battle";
import { download } from "../../store/files";
import type { StoredBattle } from "../../store/stored";
import { DeleteDialog } from "./DeleteDialog";

const FEW = 3;

const save = async (name: string) => download(name, await battleData(name));

async function resume(name: string): Promise<void> {
  await untilStarted();
  await resumeBattle(name);
  goTo("table");
}

function Row({ battle, onDelete }: { battle: StoredBattle; onDelete: () => void }) {
  const { busy, problem, run } = useTask();
  const { name, summary } = battle;
  const facts = [name, summary && commandsText(summary.played), whenText(battle)];
  return (
    <li aria-label={name}>
      <div>
        <strong>{summary?.title ?? name}</strong>{" "}
        {name === battleName.value && <span class="battles-tag">on the table</span>}{" "}
        {summary?.outcome && <span class="green">{outcomeText(summary.outcome)}</span>}
        <small>{facts.filter(Boolean).join(" · ")}</small>
      </div>
      <div class="row">
        <button
          type="button"
          class="primary"
          disabled={busy.value}
          onClick={() => run(() => resume(name))}
        >
          Resume
        </button>
        <a class="button" href={addressOf("replay", name)}>
          Replay
        </a>
        <button type="button" onClick={() => run(() => save(name))}>
          Download
        </button>
        <button type="button" class="quiet" onClick={onDelete}>
          Delete
        </button>
      </div>
      <ProblemView problem={problem.value} />
    </li>
  );
}

export function StoredBattles() {
  const { battles, refresh } = useStoredBattles();
  const all = useSignal(false);
  const doomed = useSignal<string | null>(null);
  const doom = (name: string | null) => {
    doomed.value = name;
  };
  if (!battles?.length) return null;
  const name = doomed.value;
  const shown = battles.filter((it, at) => all.value || at < FEW || it.name === battleName.value);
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
        <button
          type="button"
          onClick={() => {
            all.value = !all.value;
          }}
        >
          {all.value ? "Show fewer" : `Show all ${battles.length}`}
        </button>
      )}
      {name && (
        <DeleteDialog
          name={name}
          onDownload={() => save(name)}
          onDelete={() =>
            untilStarted()
              .then(() => deleteBattle(name))
              .then(refresh)
          }
          onClose={() => doom(null)}
        />
      )}
    </section>
  );
}
