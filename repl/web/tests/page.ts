// What every test of the page shares. A test fails on any error or broken policy in the console.

import { mkdir, readdir, readFile, rename } from "node:fs/promises";
import { test as base, expect as impatient, type Locator, type Page } from "@playwright/test";
import axe from "axe-core";
import { DOUBLE_TAP_MS, DOUBLE_TAP_PIXELS } from "../src/shell/doubleTaps";
import { DOWNLOADS, FIREFOX } from "./programs";

export const expect = impatient.configure({ timeout: 60_000 });

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true };

export const test = base.extend({
  page: async ({ page }, use) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => {
      const isStopSign = message.location().url.startsWith("blob:"); // See `stopping.ts`.
      if (message.type() === "error" && !isStopSign) errors.push(message.text());
    });
    await use(page);
    expect(errors).toEqual([]);
  },
});

export async function visit(page: Page, address = ""): Promise<void> {
  await page.goto(`./${address}`);
  await expect(page.getByRole("navigation", { name: "Screens" })).toBeVisible();
  await expect(page.getByText("Setting the table")).toBeHidden();
}

async function middleOf(control: Locator): Promise<[number, number]> {
  await control.scrollIntoViewIfNeeded();
  const { x = 0, y = 0, width = 0, height = 0 } = (await control.boundingBox()) ?? {};
  return [x + width / 2, y + height / 2];
}

let lastTap = { x: 0, y: 0, time: 0 };

/** It waits, if it would otherwise be the second half of a double tap. */
export async function tap(control: Locator): Promise<void> {
  const [x, y] = await middleOf(control);
  if (Math.hypot(x - lastTap.x, y - lastTap.y) < 2 * DOUBLE_TAP_PIXELS) {
    await control.page().waitForTimeout(Math.max(0, lastTap.time + DOUBLE_TAP_MS - Date.now()));
  }
  await (FIREFOX ? control.click() : control.tap()); // It cannot be sent touches.
  lastTap = { x, y, time: Date.now() };
}

/** Two taps in one place, 160 ms apart by their own clocks, and with `between` done in between. */
export async function doubleTap(control: Locator, between: () => Promise<void>): Promise<void> {
  test.skip(Boolean(FIREFOX), "Only Chromium can be sent touches with their times.");
  const [[x, y], page] = [await middleOf(control), control.page()];
  const browser = await page.context().newCDPSession(page);
  await page.waitForTimeout(DOUBLE_TAP_MS);
  const began = Date.now() / 1000;
  for (const timestamp of [began, began + 0.16]) {
    const touch = (type: "touchStart" | "touchEnd", touchPoints: { x: number; y: number }[]) =>
      browser.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp });
    await touch("touchStart", [{ x, y }]);
    await touch("touchEnd", []);
    if (timestamp === began) await between();
  }
}

export async function goTo(page: Page, screen: string): Promise<void> {
  await page.getByRole("navigation", { name: "Screens" }).getByText(screen).click();
}

export async function startBattle(
  page: Page,
  title: string | RegExp,
  seed?: number,
): Promise<void> {
  await goTo(page, "Battles");
  const scenarios = page.getByRole("region", { name: "Start a battle" });
  await scenarios.getByRole("button", { name: title }).click();
  if (seed !== undefined) await page.getByLabel("Seed").fill(String(seed));
  await page.getByRole("button", { name: "Start", exact: true }).click();
  await expect(page.getByLabel("Command", { exact: true })).toBeVisible();
}

export const logOf = (page: Page): Locator => page.getByRole("log", { name: "Log" });

/** Types a line at the table, and waits for it to be in the log. */
export async function give(page: Page, line: string): Promise<void> {
  const entries = logOf(page).locator("article");
  const before = await entries.count();
  await page.getByLabel("Command", { exact: true }).fill(line);
  await page.keyboard.press("Enter");
  await expect(entries.nth(before)).toBeAttached();
}

/** Firefox tells of no download, so its folder is watched. */
async function savedByFirefox(control: Locator): Promise<string> {
  await mkdir(DOWNLOADS, { recursive: true });
  const before = await readdir(DOWNLOADS);
  const saved = async () => (await readdir(DOWNLOADS)).find((it) => !before.includes(it)) ?? "";
  await control.click();
  await expect.poll(saved).toMatch(/\.(?!part$)\w+$/);
  await control.page().waitForTimeout(500);
  const name = await saved();
  await rename(`${DOWNLOADS}/${name}`, test.info().outputPath(name));
  return test.info().outputPath(name);
}

async function savedByChromium(control: Locator): Promise<string> {
  const [file] = await Promise.all([control.page().waitForEvent("download"), control.click()]);
  const path = test.info().outputPath(file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

/** The path and the text of the file that this control downloads. */
export async function downloaded(control: Locator): Promise<{ path: string; text: string }> {
  const path = await (FIREFOX ? savedByFirefox : savedByChromium)(control);
  return { path, text: await readFile(path, "utf8") };
}

/** Labels, roles and contrast, as axe judges them; and nothing wider than the window. */
export async function expectAccessible(page: Page): Promise<void> {
  await page.evaluate(axe.source);
  const faults = await page.evaluate(async () => {
    const checker = (globalThis as unknown as { axe: typeof axe }).axe;
    const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];
    const { violations } = await checker.run({ runOnly, iframes: false, preload: false });
    const wide = [document.documentElement, ...document.querySelectorAll("main")];
    return [
      ...violations.map((it) => `${it.id}: ${it.nodes.map((node) => node.html).join(" ")}`),
      ...wide.filter((it) => it.scrollWidth > it.clientWidth).map((it) => `${it.tagName} is wide`),
    ];
  });
  expect(faults).toEqual([]);
}
