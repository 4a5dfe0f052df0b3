import { effect, untracked } from "@preact/signals";
import type { ComponentType } from "preact";
import { studyEngine } from "../../engine/engine";
import type { Task } from "../../engine/task";
import { route } from "../../shell/route";
import { Advise, advising } from "./Advise";
import { Balance, balancing } from "./Balance";
import { Compare, comparing } from "./Compare";
import { currentTab, type Tab, Tabs } from "./controls";
import { findingOdds, Odds } from "./Odds";
import { Simulate, simulating } from "./Simulate";

interface Tool extends Tab {
  View: ComponentType;
  task: Pick<Task, "busy">;
}

const STUDIES: [Tool, ...Tool[]] = [
  { name: "odds", label: "Odds", View: Odds, task: findingOdds },
  { name: "simulate", label: "Simulate", View: Simulate, task: simulating },
  { name: "compare", label: "Compare", View: Compare, task: comparing },
  { name: "balance", label: "Balance", View: Balance, task: balancing },
  { name: "advise", label: "Advise", View: Advise, task: advising },
];

// On a visit that starts here, its engine loads beside the table's, and not after it.
effect(() => {
  if (route.value.screen === "study") untracked(() => studyEngine.prepare());
});

export function Study() {
  const { name, View } = currentTab(STUDIES);
  const tabs = STUDIES.map((it) => ({ ...it, busy: it.task.busy.value }));
  return (
    <>
      <Tabs label="Studies" tabs={tabs} current={name} />
      <View />
    </>
  );
}
