import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { downloaded, expect, expectAccessible, give, goTo, startBattle, test, visit } from "./page";
import { pennon } from "./programs";

const NOTE = '<img src=x> <style>*{display:none}</style> style="color:red"';

const openTab = (page: Page, name: string) =>
  page.getByRole("navigation", { name: "Pages" }).getByText(name).click();

function written(name: string, args: string[]): string {
  const path = test.info().outputPath(name);
  pennon([...args, "-o", path]);
  return readFileSync(path, "utf8");
}

test("pages are shown, printed, and downloaded as the command line writes them", async ({
  page,
}) => {
  const preview = page.frameLocator("iframe");
  const download = () => downloaded(page.getByRole("button", { name: "Download", exact: true }));
  await visit(page, "#print/report");
  await expect(page.getByRole("heading", { name: "No battle is open" })).toBeVisible();

  await openTab(page, "Rulebook");
  await page.getByRole("combobox", { name: "Scenario" }).selectOption("the-ford");
  await page.getByText("House rules: none").click();
  await page.getByRole("checkbox", { name: /^Minimum damage/ }).check();
  await expect(preview.getByText("nothing if that is below the defender's scale")).toBeVisible();
  const setup = ["the-ford", "--rules", "minimum-damage"];
  expect((await download()).text).toBe(written("rules.html", ["rulebook", ...setup]));
  await expectAccessible(page);

  await openTab(page, "Cards");
  await expect(preview.getByRole("heading", { name: "zombies" })).toBeVisible();
  // The page's policy forbids inline styles, and yet the preview has them.
  await expect(preview.locator("h1")).not.toHaveCSS("color", "rgb(0, 0, 0)");
  expect((await download()).text).toBe(written("cards.html", ["cards", ...setup]));

  await page.locator("iframe").evaluate((frame: HTMLIFrameElement) => {
    frame.contentWindow?.addEventListener("beforeprint", () => frame.classList.add("printed"));
  });
  await page.getByRole("button", { name: "Print", exact: true }).click();
  await expect(page.locator("iframe")).toHaveClass(/printed/);

  await startBattle(page, /Baba/, 1);
  await give(page, "attack spears thieves rolled 15 6 8");
  await give(page, `note ${NOTE}`);
  await goTo(page, "Print");
  await openTab(page, "Cards");
  await expect(preview.getByRole("heading", { name: "thieves" })).toBeVisible();
  await openTab(page, "Report");
  await expect(preview.getByText(NOTE)).toBeVisible();
  await expect(preview.getByRole("heading", { name: "The tide of battle" })).toBeVisible();
  await expect(preview.locator("img")).toHaveCount(0);
  await page.setViewportSize({ width: 390, height: 844 });
  await expectAccessible(page);
});
