// Where the battle has got to, and how it ended.

import { Conditions, outcomeText, Stats } from "../../parts/Battlefield";
import { Sentence } from "../../parts/Blocks";
import { downloadBattle } from "../../store/battle";
import type { BattleStatus } from "../../store/standing";
import { attempt, isBusy } from "./asking";
import { run } from "./order";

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
    <button
      type="button"
      aria-label={label}
      aria-disabled={!able}
      title={command ? `${label} ${command}` : undefined}
      onClick={() => able && run(verb)}
    >
      <svg viewBox="0 0 20 20" aria-hidden="true">
        <path d={sign} />
      </svg>
      <span class="table-wide">{label}</span>
    </button>
  );
}

export function Heading({ now }: { now: BattleStatus }) {
  const { title, headline, battle, conditions } = now.status;
  return (
    <header class="table-heading">
      <div>
        <h1>{title}</h1>
        <p>
          {headline ? <Sentence text={headline} /> : <Stats fields={battle} />}{" "}
          <Conditions held={conditions} />
        </p>
      </div>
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
      <button type="button" class="table-download" onClick={() => attempt(downloadBattle)}>
        Download
      </button>
    </header>
  );
}

export function Ending({ outcome }: { outcome: string | null }) {
  return (
    <div role="status">
      {outcome && (
        <div class="table-ending">
          <img src="pennon.svg" alt="" width="40" height="40" />
          <h2>{outcomeText(outcome)}</h2>
          <a class="button" href="#battles">
            New battle
          </a>
        </div>
      )}
    </div>
  );
}
