// Where the battle has got to, and how it ended.

import type { BattleStatus } from "bridge";
import { Headline, outcomeText } from "../../parts/Battlefield";
import { Button } from "../../parts/controls";
import { battleName, downloadBattle } from "../../store/battle";
import { isBusy, tableAction } from "./asking";
import { open } from "./dialogs";
import { FightOn } from "./FightOn";
import { choose, run } from "./order";

function endPhase(): void {
  choose(null);
  run("done");
}

interface RetraceProps {
  verb: string;
  label: string;
  sign: string;
  command: string | null;
}

/** It is never `disabled`, which would lose the focus at the last step. */
function Retrace({ verb, label, sign, command }: RetraceProps) {
  const able = command !== null && !isBusy();
  return (
    <Button
      aria-label={label}
      aria-disabled={!able}
      data-repeats
      title={command ? `${label} ${command}` : undefined}
      onClick={() => able && run(verb)}
    >
      <svg viewBox="0 0 20 20" aria-hidden="true">
        <path d={sign} />
      </svg>
      <span class="table-wide">{label}</span>
    </Button>
  );
}

export function Heading({ now, canEndPhase }: { now: BattleStatus; canEndPhase: boolean }) {
  return (
    <header class="table-heading">
      <div>
        <h1>{now.status.title}</h1>
        <p>
          <Headline status={now.status} />
        </p>
      </div>
      {canEndPhase && (
        <Button class="primary" aria-disabled={isBusy()} onClick={() => isBusy() || endPhase()}>
          Done
        </Button>
      )}
      <Retrace
        verb="undo"
        label="Undo"
        sign="M7 3 3 7l4 4M3 7h9a5 5 0 0 1 0 10H8"
        command={now.undo}
      />
      <Retrace
        verb="redo"
        label="Redo"
        sign="m13 3 4 4-4 4m4-4H8a5 5 0 0 0 0 10h4"
        command={now.redo}
      />
      <Button
        class="table-download"
        onClick={() => tableAction.run(() => downloadBattle(battleName.value ?? ""))}
      >
        Download
      </Button>
    </header>
  );
}

export function Ending({ now }: { now: BattleStatus }) {
  const { outcome } = now.status;
  return (
    <div role="status">
      {outcome && (
        <div class="table-ending">
          <img src="pennon.svg" alt="" width="40" height="40" />
          <h2>{outcomeText(outcome)}</h2>
          <Button onClick={() => open(<FightOn now={now} />)}>Fight on with the survivors</Button>
          <a class="button" href="#battles">
            New battle
          </a>
        </div>
      )}
    </div>
  );
}
