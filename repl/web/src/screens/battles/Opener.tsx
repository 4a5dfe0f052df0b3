// Opens any files at all, and says what became of each.

import { useSignal } from "@preact/signals";
import type { AddedFile, AddedFiles } from "bridge";
import { Problem } from "../../engine/problem";
import { useAction } from "../../engine/task";
import { ProblemView } from "../../parts/Blocks";
import { Button, Dialog, OpenFiles, PrimaryButton } from "../../parts/controls";
import { goTo } from "../../shell/route";
import { untilStarted } from "../../shell/starting";
import { adoptBattle, battleName, resumeBattle } from "../../store/battle";
import {
  admit,
  isBattle,
  keep,
  type Opened,
  readBattleFile,
  startsAsBattle,
} from "../../store/opening";
import { storedAs } from "../../store/stored";
import { view } from "../replay/replaying";

interface BattleReport {
  file: Opened;
  /** Its name among the stored battles, or why it is not one of them. */
  result: string | Problem;
}

interface Report {
  /** Of the files that are not battles. With errors, it waits for the user's word. */
  admission: AddedFiles | Problem | null;
  battles: BattleReport[];
}

async function takeIn(file: Opened): Promise<string> {
  const stored = await storedAs(file.data);
  await (stored ? resumeBattle(stored) : adoptBattle(file.name, file.data));
  return battleName.peek() ?? "";
}

async function keepIfSound(files: File[]): Promise<AddedFiles> {
  const admission = await admit(files);
  if (admission.errors.length === 0) await keep(admission);
  return admission;
}

async function open(chosen: File[]): Promise<Report> {
  await untilStarted();
  const areBattles = await Promise.all(chosen.map(isBattle));
  const others = chosen.filter((_, at) => !areBattles[at]);
  const admission = others.length ? await keepIfSound(others).catch(Problem.from) : null;
  const battles: BattleReport[] = [];
  for (const it of chosen.filter((_, at) => areBattles[at])) {
    const file = await readBattleFile(it);
    battles.push({ file, result: await takeIn(file).catch(Problem.from) });
  }
  return { admission, battles };
}

function fateOf({ given, file, data, uses }: AddedFile): string {
  const kept = data === null ? "You have it already" : "Kept";
  const fate = file.name === given ? `${kept}.` : `${kept} as ${file.name}.`;
  return uses.length ? `${fate} It uses your ${uses.join(" and ")}.` : fate;
}

interface AdmittedProps {
  admission: AddedFiles;
  onKeep: () => void;
  onScenario: (scenario: string) => void;
}

function Admitted({ admission: { arrivals, errors }, onKeep, onScenario }: AdmittedProps) {
  if (errors.length > 0) {
    return (
      <div>
        <ProblemView problem={new Problem(errors)} />
        <p>
          Not kept: {arrivals.map((it) => it.given).join(", ")}. A scenario must be opened together
          with any rules and troops of its own.
        </p>
        <Button onClick={onKeep}>Keep anyway</Button>
      </div>
    );
  }
  return (
    <ul class="battles-list">
      {arrivals.map((it) => (
        <li key={it.given}>
          <div>
            <strong>{it.given}</strong> <span class="battles-tag">{it.file.sort}</span>{" "}
            <small>{fateOf(it)}</small>
          </div>
          {it.file.sort === "scenario" && (
            <PrimaryButton onClick={() => onScenario(it.file.name)}>Play</PrimaryButton>
          )}
        </li>
      ))}
    </ul>
  );
}

function BattleFate({ file, result }: BattleReport) {
  const { busy, problem, run } = useAction();
  const replay = () => run(() => view(file, [], Infinity).then(() => goTo("replay")));
  return (
    <li>
      <div>
        <strong>{file.name}</strong> <span class="battles-tag">battle</span>{" "}
        <small>
          {result instanceof Problem ? "Not kept." : `Among your battles as ${result}.`}
        </small>
      </div>
      {result instanceof Problem && <ProblemView problem={problem.value ?? result} />}
      {result instanceof Problem && startsAsBattle(file.data) && (
        <Button disabled={busy.value} onClick={replay}>
          Replay what is sound
        </Button>
      )}
    </li>
  );
}

export function Opener({ onScenario }: { onScenario: (scenario: string) => void }) {
  const { busy, problem, run } = useAction();
  const report = useSignal<Report | null>(null);
  const close = () => {
    report.value = problem.value = null;
  };
  const onOpen = (files: File[]) =>
    run(async () => {
      const done = await open(files);
      if (files.length === 1 && typeof done.battles[0]?.result === "string") goTo("table");
      else report.value = done;
    });

  const { admission = null, battles = [] } = report.value ?? {};
  const keepAnyway = async (flawed: AddedFiles) => {
    await keep(flawed);
    report.value = { admission: { ...flawed, errors: [] }, battles };
  };
  return (
    <>
      <OpenFiles
        label={busy.value ? "Opening…" : "Open files"}
        multiple
        disabled={busy.value}
        onOpen={onOpen}
      />
      {(report.value || problem.value) && (
        <Dialog title="Opened files" onClose={close}>
          <ProblemView problem={admission instanceof Problem ? admission : problem.value} />
          {admission instanceof Problem && <p>No scenario, rules or troops were kept.</p>}
          {admission && !(admission instanceof Problem) && (
            <Admitted
              admission={admission}
              onKeep={() => run(() => keepAnyway(admission))}
              onScenario={(name) => {
                close();
                onScenario(name);
              }}
            />
          )}
          {battles.length > 0 && (
            <ul class="battles-list">
              {battles.map((it) => (
                <BattleFate {...it} />
              ))}
            </ul>
          )}
        </Dialog>
      )}
    </>
  );
}
