import type { Page } from "@playwright/test";
import {
  downloaded,
  expect,
  expectAccessible,
  give,
  goTo,
  logOf,
  PHONE,
  startBattle,
  test,
  visit,
} from "./page";
import { pennon } from "./programs";

const result = (page: Page) => page.getByRole("region", { name: "Result" });
const row = (page: Page, label: string) =>
  result(page)
    .getByRole("row")
    .filter({ has: page.getByRole("rowheader", { name: label, exact: true }) });
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const fill = (page: Page, label: string, text: string) =>
  page.getByLabel(label, { exact: true }).fill(text);
const choose = (page: Page, name: string, option: string) =>
  page.getByRole("combobox", { name }).selectOption(option);
const openTab = (page: Page, name: string) =>
  page.getByRole("navigation", { name: "Studies" }).getByText(name).click();
const percent = (share: number) => `${(share * 100).toFixed(1)}%`;
const SEEDED = ["-n", "1000", "--seed", "7", "--jobs", "1"];

test("seeded studies give the command line's figures", async ({ page }) => {
  await visit(page, "#study/simulate");
  await fill(page, "Battles", "many");
  await press(page, "Simulate");
  await expect(page.getByRole("alert")).toContainText("for the battles, give a whole number");

  await fill(page, "Battles", "1000");
  await fill(page, "Seed", "7");
  for (const [scenario, title] of [
    ["sortie", "The sortie"],
    ["the-outpost", "The outpost"],
    ["the-ford", "The ford"],
  ] as const) {
    await choose(page, "Scenario", scenario);
    await press(page, "Simulate");
    await expect(result(page)).toContainText(`1,000 battles, seed 7${title}`);
    // It says so if the browser could not assemble or run the game's module.
    await expect(result(page)).not.toContainText("Python");
    const { text } = await downloaded(page.getByRole("button", { name: "Download CSV" }));
    expect(text).toBe(pennon(["simulate", scenario, ...SEEDED, "--csv"]));
  }
  await expectAccessible(page);

  await openTab(page, "Compare");
  await page.getByRole("group", { name: "Compare it with" }).getByLabel("Critical hits").check();
  await press(page, "Compare");
  const { variants } = JSON.parse(
    pennon(["compare", "the-ford", "skirmish/criticals", ...SEEDED, "--json"]),
  );
  await expect(result(page)).toContainText(/Critical hits (hardly matters|matters|makes no)/);
  await expect(row(page, "as it is").first()).toContainText(percent(variants[0].wins.militia));
  await expect(row(page, "Critical hits").first()).toContainText(percent(variants[1].wins.militia));
  await expectAccessible(page);

  await openTab(page, "Balance");
  await choose(page, "Piece", "orcs");
  await choose(page, "Its number", "count (30)");
  await fill(page, "Battles", "1000");
  await press(page, "Balance");
  const [answer] = pennon(["balance", "the-ford", "orcs.count", ...SEEDED]).split("\n");
  await expect(result(page).getByRole("heading")).toHaveText(answer ?? "");
  await expect(result(page).getByRole("img", { name: "How often horde wins" })).toBeVisible();
  await expectAccessible(page);
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("odds follow the typing, and a long simulation holds nothing up", async ({ page }) => {
    await visit(page, "#study");
    await expect(row(page, "7")).toHaveText("716.67%1/6");
    await expect(row(page, "7")).toBeInViewport();
    await fill(page, "Dice or a command", "2d20kh1");
    await expect(row(page, "20")).toHaveText("209.75%39/400");
    await press(page, "At least");
    await expect(row(page, "11")).toHaveText("1175.00%3/4");
    await expectAccessible(page);

    await startBattle(page, /The ford/, 1);
    await goTo(page, "Study");
    await openTab(page, "Simulate");
    await fill(page, "Battles", "1,000,000,000");
    await press(page, "Simulate");
    const progress = page.getByRole("progressbar", { name: "of 1,000,000,000 battles" });
    await expect(progress).toBeInViewport();

    await goTo(page, "Table");
    await give(page, "set orcs.ac = 18");
    await expect(logOf(page)).toContainText("18");
    await goTo(page, "Study");
    await openTab(page, "Odds");
    await press(page, "Exactly");
    await fill(page, "Dice or a command", "attack reeve orcs");
    // With +2 to hit, the reeve misses on 1 to 15.
    await expect(row(page, "135")).toHaveText("13575.00%3/4");

    await openTab(page, "Simulate");
    await expect(progress).toBeVisible();
    await press(page, "Cancel");
    await expect(result(page)).toContainText("Stopped early");

    await openTab(page, "Advise");
    await choose(page, "Piece", "levy");
    await press(page, "Advise");
    await expect(result(page)).toContainText("What levy can do, and how often militia then wins");
    await expect(
      result(page).getByRole("rowheader", { name: "attack levy goblins" }),
    ).toBeVisible();
    await expectAccessible(page);
  });
});
