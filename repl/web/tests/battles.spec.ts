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
  tap,
  test,
  visit,
} from "./page";
import { pennon, workbook } from "./programs";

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
const close = (page: Page) => tap(button(dialogOf(page), "Close"));

test("battles start from what ships, and from files of any sort", async ({ page }) => {
  const dialog = dialogOf(page);
  await visit(page);
  await expectAccessible(page);

  await test.step("house rules and a seed give the command line's battle", async () => {
    await tap(page.getByRole("button", { name: /Baba/ }));
    await tap(dialog.getByLabel("Microlite20"));
    await dialog.getByLabel("Seed").fill("seven");
    await tap(button(dialog, "Start"));
    await expect(dialog.getByRole("alert")).toContainText("for the seed, give a whole number");
    await expectAccessible(page);
    await dialog.getByLabel("Seed").fill("7");
    await tap(button(dialog, "Start"));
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
    await tap(button(dialog, "Play"));
    await expect(dialog).toContainText("Duel: <b>red</b> against blue");
    await tap(dialog.getByLabel("Heavy"));
    await tap(button(dialog, "Start"));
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
    await tap(button(listed(page, "duel-2.rules"), "Delete"));
    await tap(button(dialog, "Delete"));
    await expect(listed(page, "duel-2.rules")).toHaveCount(0);
    await tap(listed(page, "heavy.rules").getByRole("link", { name: "Edit" }));
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("heavy.rules");
  });
});

test("a roster is drawn up from troops and pasted stat blocks", async ({ page }) => {
  const dialog = dialogOf(page);
  const side = (name: string) => page.getByRole("region", { name, exact: true });
  const field = (name: string) => dialog.getByLabel(name, { exact: true });
  await visit(page);
  await tap(page.getByRole("link", { name: "Draw up a roster" }));
  await page.getByLabel("Title").fill("Marsh fight");

  await tap(button(side("red"), "Add a piece"));
  await expectAccessible(page);
  await dialog.getByLabel("Search the troops").fill("orc");
  await tap(button(dialog.getByRole("region", { name: "old-school" }), "orcs"));
  await field("count").fill("twenty");
  await tap(button(dialog, "Done"));
  await expect(field("count")).toHaveAttribute("aria-invalid", "true");
  await field("count").fill("0");
  await expectAccessible(page);
  await tap(button(dialog, "Done"));

  await tap(button(page, "Save and start"));
  await expect(page.getByRole("alert")).toContainText("blue: it needs a piece");

  await tap(button(side("blue"), "Edit side"));
  await field("Name").fill("fen");
  await tap(button(dialog, "Done"));
  await tap(button(side("fen"), "Add a piece"));
  await tap(button(dialog, "Paste stat blocks"));
  const buffer = workbook([
    ["Name", "AC", "HD", "Damage", "ML"],
    ["Bog Imp", 6, 1, "1d4", 7],
  ]);
  await dialog.locator("input[type=file]").setInputFiles({ name: "a.xlsx", mimeType: "", buffer });
  await tap(button(dialog, "Read"));
  await expect(dialog).toContainText("Bog Imp");
  await dialog.getByLabel("Stat blocks from").fill(MARSH);
  await tap(button(dialog, "Read"));
  await expect(dialog).toContainText("left out: poison");
  await expect(dialog).toContainText("Fen Light is skipped");
  await expectAccessible(page);
  await tap(button(dialog, "Switch on Weapons"));
  await expect(dialog).toContainText("weapons [{name: bite");
  await tap(button(dialog, "Keep these troops"));
  await tap(dialog.getByRole("button", { name: "Reed Stalker" }));
  await field("count").fill("3");
  await tap(button(dialog, "Done"));

  await tap(button(page, "Save and start"));
  await expect(page.getByRole("alert")).toContainText("A unit needs members");
  await expectAccessible(page);

  await page.getByRole("combobox", { name: "Game" }).selectOption("mobs");
  await expect(side("blue")).toBeVisible();
  await page.getByRole("combobox", { name: "Game" }).selectOption("skirmish");
  await tap(piece(page, "orcs"));
  await field("count").fill("10");
  await tap(button(dialog, "Done"));
  await tap(button(page, "Save and start"));
  await expect(logOf(page)).toBeAttached();
  await expect(piece(page, "orcs")).toContainText(`hp ${10 * 4.5}`);
  await expect(piece(page, "Reed Stalker")).toContainText(`hp ${3 * (2 * 4.5 + 1)}`);

  await tap(button(page, "Add to red"));
  await field("Troops").selectOption("Reed Stalker");
  await field("Name").fill("turncoats");
  await field("count").fill("2");
  await tap(button(dialog, "Add the piece"));
  await expect(piece(page, "turncoats")).toContainText(`hp ${2 * (2 * 4.5 + 1)}`);

  await goTo(page, "Battles");
  const { path } = await downloaded(button(listed(page, "marsh-fight.yaml"), "Download"));
  const { pieces } = JSON.parse(pennon(["play", path, "--json"], "status")).state;
  expect([pieces.orcs.hp, pieces["Reed Stalker"].ac]).toEqual([45, 19 - 6]);
});
