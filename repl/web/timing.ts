// Times a first visit to the page at the given address, for `benchmarks/browser.py`.

import { chromium } from "@playwright/test";
import { give, goTo, startBattle, visit } from "./tests/page";
import { CHROMIUM } from "./tests/programs";

const BATTLES = 200_000;
const COMMANDS = 20;

async function seconds(work: () => Promise<void>): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

const browser = await chromium.launch({ executablePath: CHROMIUM });
const page = await browser.newPage({ baseURL: process.argv[2] });

async function simulate(battles: number): Promise<void> {
  await page.getByLabel("Battles", { exact: true }).fill(String(battles));
  await page.getByRole("button", { name: "Simulate", exact: true }).click();
  await page
    .getByText(`${battles.toLocaleString("en")} battles, seed`)
    .first()
    .waitFor();
}

const firstCommand = await seconds(async () => {
  await visit(page);
  await startBattle(page, /The ford/);
  await give(page, "next");
});
const laterCommands = await seconds(async () => {
  for (let done = 0; done < COMMANDS; done++) await give(page, "damage levy 1");
});

await goTo(page, "Study");
await page.getByRole("navigation", { name: "Studies" }).getByText("Simulate").click();
await page.getByRole("button", { name: "A scenario" }).click();
await page.getByRole("combobox", { name: "Scenario" }).selectOption("the-ford");
await simulate(1000); // Loads the engine, and compiles the game.
const simulation = await seconds(() => simulate(BATTLES));
await browser.close();

console.log(JSON.stringify([firstCommand, laterCommands / COMMANDS, simulation / BATTLES]));
