import { effect, untracked } from "@preact/signals";
import type { ComponentType } from "preact";
import { prepareToStudy } from "../../engine/queue";
import { route } from "../../shell/route";
import { Advise, advising } from "./Advise";
import { Balance, balancing } from "./Balance";
import { Compare, comparing } from "./Compare";
import { currentTab, type Tab, Tabs } from "./controls";
import type { Job } from "./job";
import { findingOdds, Odds } from "./Odds";
import { Simulate, simulating } from "./Simulate";

interface Tool extends Tab {
  View: ComponentType;
  job: Job<unknown>;
}

const STUDIES: [Tool, ...Tool[]] = [
  { name: "odds", label: "Odds", View: Odds, job: findingOdds },
  { name: "simulate", label: "Simulate", View: Simulate, job: simulating },
  { name: "compare", label: "Compare", View: Compare, job: comparing },
  { name: "balance", label: "Balance", View: Balance, job: balancing },
  { name: "advise", label: "Advise", View: Advise, job: advising },
];

// On a visit that starts here, its engine loads beside the table's, and not after it.
effect(() => {
  if (route.value.screen === "study") untracked(prepareToStudy);
});

export function Study() {
  const { name, View } = currentTab(STUDIES);
  const tabs = STUDIES.map((it) => ({ ...it, busy: it.job.busy.value }));
  return (
    <>
      <Tabs label="Studies" tabs={tabs} current={name} />
      <View />
    </>
  );
}
