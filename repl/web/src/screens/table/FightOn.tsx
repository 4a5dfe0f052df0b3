// From the end of one battle to the roster of the next.

import type { BattleStatus } from "bridge";
import { useState } from "preact/hooks";
import { Dialog, Submit } from "../../parts/controls";
import { Tick } from "../../parts/Field";
import { goTo } from "../../shell/route";
import { battleName, transcript } from "../../store/battle";
import { freeName, saveFile } from "../../store/files";
import { carryOn } from "../battles/roster/draft";
import { Correction, close } from "./dialogs";

export function FightOn({ now }: { now: BattleStatus }) {
  const sides = now.status.sides.filter((it) => it.pieces.some(({ survives }) => survives));
  const names = sides.map((it) => it.name);
  const [chosen, choose] = useState(names.filter((it) => it === now.status.outcome));
  async function drawUp() {
    const file = freeName(`after-${battleName.peek()}`);
    await saveFile(file, await transcript());
    carryOn(now.rule_files, chosen, file);
    goTo("battles", "roster");
  }
  return (
    <Dialog title="Fight on with the survivors" onClose={close}>
      <Correction onSubmit={drawUp}>
        <p class="dim">They start a new roster, in place of any that you have for this game.</p>
        {names.map((it) => (
          <Tick item={it} value={chosen} onChange={choose}>
            {it}
          </Tick>
        ))}
        <Submit disabled={!chosen.length}>Draw up the next battle</Submit>
      </Correction>
    </Dialog>
  );
}
