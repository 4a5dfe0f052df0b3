import { signal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { useQuery, type Work } from "../../engine/task";
import { Blocks, ProblemView } from "../../parts/Blocks";
import { Button, PrimaryButton, useWindowEvent } from "../../parts/controls";
import { boundTo } from "../../parts/Field";
import { HouseRules } from "../../parts/SetupPicker";
import { battleName, standing } from "../../store/battle";
import { download, files, freeName } from "../../store/files";
import { houseRulesFor, setup } from "../../store/setup";
import { currentTab, Tabs } from "../study/controls";
import { Progress } from "../study/Outcome";
import { StudyTask, type Topic } from "../study/studying";
import {
  BattleInHand,
  dependenciesOf,
  hasBattle,
  NoBattle,
  type Subject,
  SubjectFields,
  subject,
  titleOf,
  topicOf,
} from "../study/subject";
import "./print.css";
import type { Printed } from "bridge";
import type { RefObject } from "preact";

/** The frame has this page's policy, which allows styles only through the object model. */
function dress(frame: HTMLIFrameElement, css: string): void {
  const inner = frame.contentWindow as (Window & typeof globalThis) | null;
  if (!inner) return;
  const sheet = new inner.CSSStyleSheet();
  sheet.replaceSync(css);
  inner.document.adoptedStyleSheets = [sheet];
  for (const it of inner.document.querySelectorAll<HTMLElement>("[data-style]")) {
    it.style.cssText = it.dataset.style ?? "";
  }
  frame.classList.add("dressed");
}

interface PreviewProps {
  page: Printed;
  frame: RefObject<HTMLIFrameElement | null>;
}

/** It is a frame where no script can run. */
function Preview({ page, frame }: PreviewProps) {
  return (
    <iframe
      key={page.html}
      ref={frame}
      class="print-preview"
      title="Preview"
      sandbox="allow-same-origin allow-modals"
      srcdoc={page.bare}
      onLoad={(event) => dress(event.currentTarget, page.css)}
    />
  );
}

interface Page {
  name: string;
  label: string;
  purpose: string;
  /** If it cannot be about a scenario. */
  only?: "battle";
  task: StudyTask<Printed>;
}

const PAGES: [Page, ...Page[]] = [
  {
    name: "rulebook",
    label: "Rulebook",
    purpose: "The rules in force, in plain English, with each house rule marked.",
    task: new StudyTask(),
  },
  {
    name: "crib-sheet",
    label: "Crib sheet",
    purpose: "What the players need at the table, on one page.",
    task: new StudyTask(),
  },
  {
    name: "cards",
    label: "Cards",
    purpose: "A card for each piece, with boxes to tick.",
    task: new StudyTask(),
  },
  {
    name: "report",
    label: "Report",
    purpose: "The story of the battle in hand, with its tide and its turning points.",
    only: "battle",
    task: new StudyTask(),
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
  return (
    <>
      <BattleInHand />
      <details class="study-more">
        <summary>What if: {whatIf().map(titleOf).join(", ") || "no other rules"}</summary>
        <HouseRules game={gameInHand()} chosen={whatIf()} onChange={boundTo(ticked).onChange} />
      </details>
    </>
  );
}

function fileName(page: Page, which: Subject): string {
  const source = (which === "battle" ? battleName.value : setup.value.scenario) ?? "";
  return freeName(`${source.replace(/^.*\/|\.\w+$/g, "").slice(0, 40)}-${page.name}.html`, []);
}

function workFor({ name, task }: Page, topic: Topic): Work<Printed> {
  if (name === "cards") return task.work("pages.cards", topic, {});
  if (name === "report") return task.work("pages.report", { ...topic, rules: whatIf() }, {}, null);
  return task.work("pages.rulebook", topic, { brief: name === "crib-sheet" });
}

function Press({ page }: { page: Page }) {
  const { task, only } = page;
  const which = only ?? subject.value;
  const base = dependenciesOf(which);
  const others = only === "battle" ? whatIf() : [];
  const dependencies = [...(base ?? []), ...others, files.value];
  const work = workFor(page, topicOf(which));
  useQuery(base && work, dependencies, { task });
  const frame = useRef<HTMLIFrameElement>(null);
  const print = () => frame.current?.contentWindow?.print();
  // The browser's own shortcut would print the whole screen.
  useWindowEvent("keydown", (event) => {
    if (event.key !== "p" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    print();
  });
  const made = task.busy.value || task.wasCancelled.value ? null : task.result.value;
  const save = () => made && download(fileName(page, which), made.html);
  return (
    <div class="study-bench print-bench">
      <section class="sheet stack">
        <h1>{page.label}</h1>
        <p>{page.purpose}</p>
        {only ? <ReportFields /> : <SubjectFields />}
        <div class="study-pair">
          <PrimaryButton disabled={!made} onClick={print}>
            Print
          </PrimaryButton>
          <Button disabled={!made} onClick={save}>
            Download
          </Button>
        </div>
        <Blocks blocks={made?.warnings ?? []} />
      </section>
      {made ? (
        <Preview page={made} frame={frame} />
      ) : (
        <div class="sheet study-answer">
          <Progress task={task} />
          <ProblemView problem={task.problem.value} />
          {task.wasCancelled.value && (
            <Button onClick={() => task.replace(work, dependencies)}>Start again</Button>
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
