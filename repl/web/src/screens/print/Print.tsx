import { signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { Blocks, ProblemView } from "../../parts/Blocks";
import { HouseRules } from "../../parts/SetupPicker";
import { battleName, standing } from "../../store/battle";
import { download, files, freeName } from "../../store/files";
import { houseRulesFor, setup } from "../../store/setup";
import { dependenciesOf, useAsking } from "../study/asking";
import { currentTab, Tabs } from "../study/controls";
import { Job } from "../study/job";
import { Progress } from "../study/Outcome";
import {
  about,
  BattleInHand,
  hasBattle,
  NoBattle,
  SetupFields,
  type Subject,
  SubjectFields,
  subject,
  titleOf,
} from "../study/subject";
import { Preview, type Printed } from "./Preview";
import "./print.css";

interface Page {
  name: string;
  label: string;
  purpose: string;
  call: string;
  given?: object;
  /** If it cannot be about either. */
  only?: Subject;
  /** As in a `Request`. */
  battles?: null;
  job: Job<Printed>;
}

const PAGES: [Page, ...Page[]] = [
  {
    name: "rulebook",
    label: "Rulebook",
    purpose: "The rules in force, in plain English, with each house rule marked.",
    call: "pages.rulebook",
    given: { brief: false },
    job: new Job(),
  },
  {
    name: "crib-sheet",
    label: "Crib sheet",
    purpose: "What the players need at the table, on one page.",
    call: "pages.rulebook",
    given: { brief: true },
    job: new Job(),
  },
  {
    name: "cards",
    label: "Cards",
    purpose: "A card for each piece of a scenario, with boxes to tick.",
    call: "pages.cards",
    only: "setup",
    job: new Job(),
  },
  {
    name: "report",
    label: "Report",
    purpose: "The story of the battle in hand, with its tide and its turning points.",
    call: "pages.report",
    only: "battle",
    battles: null,
    job: new Job(),
  },
];

const ticked = signal<string[]>([]);
const gameInHand = () => standing.value?.rules[0] ?? null;

/** The house rules that the report also tells the battle under. */
function whatIf(): string[] {
  const fitting = houseRulesFor(gameInHand()).map((it) => it.name);
  return ticked.value.filter((it) => fitting.includes(it));
}

function ReportFields() {
  const tick = (rules: string[]) => {
    ticked.value = rules;
  };
  return (
    <>
      <BattleInHand />
      <details class="study-more">
        <summary>What if: {whatIf().map(titleOf).join(", ") || "no other rules"}</summary>
        <HouseRules game={gameInHand()} chosen={whatIf()} onChange={tick} />
      </details>
    </>
  );
}

function fileName(page: Page, which: Subject): string {
  const source = (which === "battle" ? battleName.value : setup.value.scenario) ?? "";
  return freeName(`${source.replace(/^.*\/|\.\w+$/g, "").slice(0, 40)}-${page.name}.html`, []);
}

/** The browser's own shortcut would print the whole screen. */
function usePrintKey(print: () => void): void {
  useEffect(() => {
    const listen = (event: KeyboardEvent) => {
      if (event.key !== "p" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      print();
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, []);
}

function Press({ page }: { page: Page }) {
  const { job, call, only, battles } = page;
  const which = only ?? subject.value;
  const given = only === "battle" ? { rules: whatIf() } : (page.given ?? {});
  const dependencies = dependenciesOf(which)?.concat(JSON.stringify(given), files.value) ?? null;
  const ask = useAsking(job, dependencies, () => about(which, { call, given, battles }));
  const frame = useRef<HTMLIFrameElement>(null);
  const print = () => frame.current?.contentWindow?.print();
  usePrintKey(print);
  const made = job.busy.value || job.wasCancelled.value ? null : job.result.value?.value;
  const save = () => made && download(fileName(page, which), made.html);
  return (
    <div class="study-bench print-bench">
      <section class="sheet stack">
        <h1>{page.label}</h1>
        <p>{page.purpose}</p>
        {only === "battle" ? <ReportFields /> : only ? <SetupFields /> : <SubjectFields />}
        <div class="study-pair">
          <button type="button" class="primary" disabled={!made} onClick={print}>
            Print
          </button>
          <button type="button" disabled={!made} onClick={save}>
            Download
          </button>
        </div>
        <Blocks blocks={made?.warnings ?? []} />
      </section>
      {made ? (
        <Preview page={made} frame={frame} />
      ) : (
        <div class="sheet study-answer">
          <Progress job={job} />
          <ProblemView problem={job.problem.value} />
          {job.wasCancelled.value && (
            <button type="button" onClick={ask}>
              Start again
            </button>
          )}
        </div>
      )}
    </div>
  );
}

export function Print() {
  const page = currentTab(PAGES);
  return (
    <>
      <Tabs label="Pages" tabs={PAGES} current={page.name} />
      {page.only === "battle" && !hasBattle.value ? (
        <NoBattle>A report tells the story of the battle in hand.</NoBattle>
      ) : (
        <Press key={page.name} page={page} />
      )}
    </>
  );
}
