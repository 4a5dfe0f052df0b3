import type { Page } from "@playwright/test";
import { button, listed, openFiles, piece, verified, written } from "./library";
import {
  downloaded,
  expect,
  expectAccessible,
  give,
  goTo,
  logOf,
  PHONE,
  test,
  visit,
} from "./page";
import { pennon } from "./programs";

test.use(PHONE);

const MARKUP = "<img src=x onerror=alert(1)>";
const DUEL = `ruleset "Duel":
    language 1
kind knight:
    hp: number = 5
    show hp
define blow = 1
action strike(a: knight, b: knight):
    b.hp -= blow
`;
const HEAVY = 'ruleset "Heavy":\n    extends "duel"\nreplace define blow = 4\n';
const LISTS = `title: "${MARKUP}"
rules: duel.rules
include: giants.yaml
sides:
  "<b>red</b>": {Kay: {notes: "${MARKUP}"}}
  blue: {Bors: {like: giant}}
`;
const MARSH = `Name,AC,HD,Attacks,ML
Reed Stalker,6,2+1,1 x bite (1d6 + poison),8
Fen Light,varies,1,,12
`;

const dialogOf = (page: Page) => page.getByRole("dialog").last();
const close = (page: Page) => button(dialogOf(page), "Close").tap();

test("battles start from what ships, and from files of any sort", async ({ page }) => {
  const dialog = dialogOf(page);
  await visit(page);
  await expectAccessible(page);

  await test.step("house rules and a seed give the command line's battle", async () => {
    await page.getByRole("button", { name: /Baba/ }).tap();
    await dialog.getByLabel("Microlite20").tap();
    await dialog.getByLabel("Seed").fill("seven");
    await button(dialog, "Start").tap();
    await expect(dialog.getByRole("alert")).toContainText("for the seed, give a whole number");
    await expectAccessible(page);
    await dialog.getByLabel("Seed").fill("7");
    await button(dialog, "Start").tap();
    await give(page, "attack spears thieves");
    const record = test.info().outputPath("native.battle");
    const args = ["play", "lord-baba", "--rules", "m20", "--seed", "7", "--record", record];
    pennon(args, "attack spears thieves\n");
    await verified(page, "lord-baba.battle", 1);
    const ours = test.info().outputPath("lord-baba.battle");
    expect(pennon(["replay", ours])).toBe(pennon(["replay", record]));
  });

  await test.step("a wrong or huge file is refused, and nothing is kept", async () => {
    const picture = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0, 0);
    for (const [name, data, message] of [
      ["photo.png", picture, "is a picture, and not text"],
      ["huge.yaml", "#".repeat(3_000_000), "`huge.yaml` is past the limit of 1,000,000 bytes"],
      ["huge.battle", new Uint8Array(50_000_001), "past the limit of 50,000,000 bytes"],
      ["shopping.battle", "eggs\n", "not a recorded battle"],
      ["lists.yaml", LISTS, "there is no troop file `giants.yaml`"],
    ] as const) {
      await openFiles(page, await written(name, data));
      await expect(dialog.getByRole("alert")).toContainText(message);
      if (name === "lists.yaml") await expectAccessible(page);
      await close(page);
      await expect(listed(page, name)).toHaveCount(0);
    }
  });

  const [lists, giants] = [
    await written("lists.yaml", LISTS),
    await written("giants.yaml", "troops: {giant: {hp: 30}}"),
  ];

  await test.step("a stranger's files are opened together, and stay text", async () => {
    const rules = [await written("duel.rules", DUEL), await written("heavy.rules", HEAVY)];
    await openFiles(page, lists, giants, ...rules);
    await expect(dialog.getByText("Kept.")).toHaveCount(4);
    await expectAccessible(page);
    await button(dialog, "Play").tap();
    await expect(dialog).toContainText("Duel: <b>red</b> against blue");
    await dialog.getByLabel("Heavy").tap();
    await button(dialog, "Start").tap();
    await give(page, "strike Kay Bors");
    await expect(piece(page, "Bors")).toContainText(`hp ${30 - 4}`);
    await give(page, "show Kay");
    await expect(logOf(page)).toContainText(MARKUP);
    await expect(page.locator("main img")).toHaveCount(0);
    await verified(page, "lists.battle", 1);
    await expect(listed(page, "lists.battle")).toContainText(MARKUP);
    await expect(page.locator("main img")).toHaveCount(0);
    await expectAccessible(page);
  });

  await test.step("a file of the same name replaces nothing", async () => {
    await openFiles(page, await written("duel.rules", DUEL.replace("= 5", "= 50")), giants);
    await expect(dialog).toContainText("Kept as duel-2.rules.");
    await expect(dialog).toContainText("You have it already.");
    await close(page);
    expect((await downloaded(button(listed(page, "duel.rules"), "Download"))).text).toBe(DUEL);
    await button(listed(page, "duel-2.rules"), "Delete").tap();
    await button(dialog, "Delete").tap();
    await expect(listed(page, "duel-2.rules")).toHaveCount(0);
    await listed(page, "heavy.rules").getByRole("link", { name: "Edit" }).tap();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("heavy.rules");
  });
});

test("a roster is drawn up from troops and pasted stat blocks", async ({ page }) => {
  const dialog = dialogOf(page);
  const side = (name: string) => page.getByRole("region", { name, exact: true });
  const field = (name: string) => dialog.getByLabel(name, { exact: true });
  await visit(page);
  await page.getByRole("link", { name: "Draw up a roster" }).tap();
  await page.getByLabel("Title").fill("Marsh fight");

  await button(side("red"), "Add a piece").tap();
  await expectAccessible(page);
  await dialog.getByLabel("Search the troops").fill("orc");
  await button(dialog.getByRole("region", { name: "old-school" }), "orcs").tap();
  await field("count").fill("0");
  await expectAccessible(page);
  await button(dialog, "Done").tap();

  await button(side("blue"), "Edit side").tap();
  await field("Name").fill("fen");
  await button(dialog, "Done").tap();
  await button(side("fen"), "Add a piece").tap();
  await button(dialog, "Paste stat blocks").tap();
  await dialog.getByLabel("Stat blocks from").fill(MARSH);
  await button(dialog, "Read").tap();
  await expect(dialog).toContainText("left out: poison");
  await expect(dialog).toContainText("Fen Light is skipped");
  await expectAccessible(page);
  await button(dialog, "Keep these troops").tap();
  await dialog.getByRole("button", { name: "Reed Stalker" }).tap();
  await field("count").fill("3");
  await button(dialog, "Done").tap();

  await button(page, "Save and start").tap();
  await expect(page.getByRole("alert")).toContainText("A unit needs members");
  await expectAccessible(page);

  await page.getByRole("combobox", { name: "Game" }).selectOption("mobs");
  await expect(side("blue")).toBeVisible();
  await page.getByRole("combobox", { name: "Game" }).selectOption("skirmish");
  await piece(page, "orcs").tap();
  await field("count").fill("10");
  await button(dialog, "Done").tap();
  await button(page, "Save and start").tap();
  await expect(logOf(page)).toBeAttached();
  await expect(piece(page, "orcs")).toContainText(`hp ${10 * 4.5}`);
  await expect(piece(page, "Reed Stalker")).toContainText(`hp ${3 * (2 * 4.5 + 1)}`);

  await goTo(page, "Battles");
  const { path } = await downloaded(button(listed(page, "marsh-fight.yaml"), "Download"));
  const { pieces } = JSON.parse(pennon(["play", path, "--json"], "status")).state;
  expect([pieces.orcs.hp, pieces["Reed Stalker"].ac]).toEqual([45, 19 - 6]);
});
