// What the tests of battles, replays and storage share.

import { readFile, writeFile } from "node:fs/promises";
import type { Locator, Page } from "@playwright/test";
import { downloaded, expect, goTo, test } from "./page";
import { pennon } from "./programs";

/** Makes a file for this test alone, and gives its path. */
export async function written(name: string, data: string | Uint8Array): Promise<string> {
  const path = test.info().outputPath(name);
  await writeFile(path, data);
  return path;
}

export async function openFiles(page: Page, ...paths: string[]): Promise<void> {
  const button = page.getByRole("button", { name: /^Open (files|a \.battle file)$/ });
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button.click()]);
  await chooser.setFiles(paths);
}

export const button = (within: Page | Locator, name: string): Locator =>
  within.getByRole("button", { name, exact: true });

/** A battle or a file, on the Battles screen. */
export const listed = (page: Page, name: string): Locator =>
  page.getByRole("listitem", { name, exact: true });

/** A piece's card, at the table or in a replay. */
export const piece = (page: Page, name: string): Locator =>
  page
    .locator(".field-piece")
    .filter({ has: page.locator("strong").getByText(name, { exact: true }) });

/** Downloads a battle, and gives its text, once the command line has verified that many commands. */
export async function verified(page: Page, name: string, commands: number): Promise<string> {
  await goTo(page, "Battles");
  const { path } = await downloaded(button(listed(page, name), "Download"));
  expect(pennon(["replay", path])).toContain(`Verified: ${commands} command`);
  return readFile(path, "utf8");
}
