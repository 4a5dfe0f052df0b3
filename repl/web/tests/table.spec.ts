import type { Locator, Page } from "@playwright/test";
import {
  doubleTap,
  downloaded,
  expect,
  expectAccessible,
  give,
  logOf,
  PHONE,
  startBattle,
  tap,
  test,
  visit,
} from "./page";
import { pennon } from "./programs";

const HOSTILE = '<img src=x onerror="alert(1)">, Esq.';

const button = (page: Page, name: string | RegExp) =>
  page.getByRole("button", { name, exact: true });
const orders = (page: Page) => page.getByRole("region", { name: "Orders" });
const prompt = (page: Page) => page.getByLabel("Command", { exact: true });

const piece = (page: Page, name: string): Locator =>
  page.locator("button.field-piece", {
    has: page.locator(".field-name").getByText(name, { exact: true }),
  });

/** The pieces of a downloaded battle, as the command line has them after replaying it. */
function replayed(path: string): { name: string; fields: Record<string, unknown> }[] {
  pennon(["replay", path]);
  const lines = pennon(["play", path, "--json"], "status\n").trim().split("\n");
  const { sides } = JSON.parse(lines.at(-1) ?? "").data;
  return sides.flatMap((side: { pieces: unknown[] }) => side.pieces);
}

test("a battle is played by pointing, and replays on the command line", async ({ page }) => {
  await visit(page);
  await startBattle(page, /Baba/, 1);

  await test.step("an attack shows its odds, and takes real dice", async () => {
    await button(page, "Dice").click();
    await button(page, "Ask for every roll").click();
    await expect(button(page, "Dice: real")).toBeVisible();
    await piece(page, "dogs").click();
    await button(page, "attack").click();
    await expect(
      orders(page).getByRole("group", { name: "target" }).getByRole("button"),
    ).toHaveText(["thieves"]);
    // With +2 against 12, eleven faces of a d20 hit; and with one more, twelve.
    await expect(page.getByRole("region", { name: "Odds" })).toContainText("changes: 55.00%");
    await button(page, "± Modifier").click();
    await page.getByLabel("Add to to hit").fill("+1");
    await expect(page.getByRole("region", { name: "Odds" })).toContainText("changes: 60.00%");
    await expectAccessible(page);
    await button(page, "attack").click();
    await button(page, "9").click();
    await expect(orders(page)).toContainText("dogs, damage 2d4");
    await page.reload();
    await expect(orders(page)).toContainText("dogs, damage 2d4");
    await page.getByLabel("What the dice show").fill("9");
    await page.keyboard.press("Enter");
    await expect(orders(page).getByRole("alert")).toBeVisible();
    await button(page, "7").click();
    await expect(orders(page)).toContainText("dogs hit thieves for 28.");
    await expectAccessible(page);
    await button(page, "2").click();
    await expect(piece(page, "thieves")).toContainText("hp 112");
    await give(page, "dice auto");
  });

  await test.step("a refusal says why, and so does the log", async () => {
    await piece(page, "spears").click();
    await button(page, "attack").click();
    await expect(piece(page, "thieves")).toHaveAttribute("aria-pressed", "true");
    await piece(page, "swords").click();
    await expect(orders(page).getByRole("alert")).toContainText("Refused:");
    await expect(button(page, "attack")).toBeDisabled();
    await button(page, "Back").click();
    await page.keyboard.press("Escape");
    await button(page, "Why 1").click();
    await expect(page.getByRole("dialog")).toContainText("thieves.hp: 140 → 112");
    await button(page, "Close").click();
    await button(page, "Undo").click();
    await expect(piece(page, "thieves")).toContainText("hp 140");
    await expect(logOf(page)).toContainText("undone attack dogs");
    await button(page, "Redo").click();
    await expect(piece(page, "thieves")).toContainText("hp 112");
  });

  await test.step("a piece is added, corrected and renamed, and its name stays text", async () => {
    await button(page, "Add to party").click();
    await page.getByLabel("Name").fill("guards");
    await page.getByLabel("count").fill("10");
    await button(page, "Add the piece").click();
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText("hp_each");
    await page.getByLabel("hp each").fill("4");
    await button(page, "Add the piece").click();
    await piece(page, "guards").click();
    await button(page, "Sheet").click();
    await button(page, "hp 40").click();
    await page.getByLabel("Amount").fill("3");
    await expectAccessible(page);
    await button(page, "Subtract").click();
    await expect(button(page, "hp 37")).toBeVisible();
    await page.getByText("Give a condition").click();
    await page.getByLabel("Called").fill("cover");
    await page.getByLabel("Changes").fill("ac +2");
    await button(page, "Give").click();
    await expect(button(page, "End cover")).toBeVisible();
    await page.getByLabel("Name").fill(HOSTILE);
    await button(page, "Rename").click();
    await piece(page, HOSTILE).click();
    await button(page, "damage").click();
    await page.getByLabel("amount").fill("2");
    await page.keyboard.press("Enter");
    await expect(piece(page, HOSTILE)).toContainText("hp 35");
    await expect(page.locator("main img")).toHaveCount(0);
  });

  await test.step("the players' view hides a side's numbers, even after a reload", async () => {
    await button(page, "View").click();
    await button(page, "Hide the numbers of outlaws").click();
    await expect(page.getByText("numbers hidden")).toBeVisible();
    await page.reload();
    await expect(page.getByText("numbers hidden")).toBeVisible();
    await give(page, "status");
    await expect(logOf(page)).toContainText("dogs hit thieves for ?.");
    await expect(piece(page, "dogs")).toContainText("hp 88");
    expect(await page.locator("main").innerHTML()).not.toMatch(/\b(140|112|28|27)\b(?!\.5)/);
    await button(page, "View: players'").click();
    await button(page, "Show everything").click();
    await expect(piece(page, "thieves")).toContainText("hp 112");
  });

  await test.step("the command line ends with the same pieces", async () => {
    await button(page, "Auto").click();
    await button(page, "Play to the end").click();
    await expect(page.getByRole("heading", { name: "Victory: party" })).toBeVisible();
    const pieces = replayed((await downloaded(button(page, "Download"))).path);
    await expect(page.locator("button.field-piece")).toHaveCount(pieces.length);
    for (const { name, fields } of pieces) {
      await expect(piece(page, name)).toContainText(`hp ${fields.hp} alive ${fields.alive} `);
    }
  });
});

test("the table is run by keyboard alone", async ({ page }) => {
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const tabTo = async (control: Locator, key: string) => {
    const reached = control.and(page.locator(":focus"));
    for (let stops = 0; stops < 20 && !(await reached.count()); stops++) await press(key);
    await expect(reached).toBeVisible();
  };
  await visit(page);
  await startBattle(page, /Baba/, 1);

  await press("/");
  await page.keyboard.type("dic");
  await press("Tab");
  await expect(prompt(page)).toHaveValue("dice ");
  await page.keyboard.type("ask");
  await press("Enter");
  await expect(button(page, "Dice: real")).toBeVisible();
  await press("ArrowUp");
  await expect(prompt(page)).toHaveValue("dice ask");
  await press("ArrowDown");

  await tabTo(page.locator(".field-piece"), "Shift+Tab");
  await press("Home", "ArrowRight", "ArrowRight", "ArrowRight");
  await expect(piece(page, "spears")).toBeFocused();
  await press("Enter");
  await expect(button(page, "attack")).toBeFocused();
  await press("Enter");
  await expect(orders(page)).toContainText("attack spears thieves");
  await press("Enter");
  for (const [roll, shown] of Object.entries({ "to hit": "15", damage: "6", morale: "4+4" })) {
    await expect(orders(page).getByRole("heading")).toContainText(roll);
    await expect(page.getByLabel("What the dice show")).toBeFocused();
    await page.keyboard.type(shown);
    await press("Enter");
  }
  await expect(piece(page, "thieves")).toContainText(`hp ${140 - 6 * 6}`);
  await expect(piece(page, "spears")).toBeFocused();

  await press("ArrowRight", "Enter");
  await expect(button(page, "attack")).toBeFocused();
  await tabTo(button(page, "split"), "Tab");
  await press("Enter");
  await expect(page.getByLabel("members")).toBeFocused();
  await page.keyboard.type("5");
  await expect(page.getByLabel("called")).toBeVisible();
  await press("Tab");
  await page.keyboard.type("rear guard");
  await press("Enter");
  await expect(piece(page, "rear guard")).toContainText("alive 5 ");

  await press("/");
  await page.keyboard.type("odds 2d6");
  await press("Enter");
  await expect(logOf(page)).toContainText("16.67%");
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a battle is tapped out to its end", async ({ page }) => {
    await visit(page);
    await startBattle(page, /crypt/i, 1);
    await expectAccessible(page);
    const ending = page.getByRole("link", { name: "New battle" });
    const ready = page.locator(".table-ready");
    const unchosen = orders(page).locator(".table-unsettled button");
    const commit = orders(page).locator("[type=submit][aria-disabled=false]");
    const entries = logOf(page).locator("article");
    await tap(piece(page, "champion"));
    await tap(button(page, "attack"));
    await expect(piece(page, "ghouls")).toBeInViewport();
    await tap(piece(page, "ghouls"));
    await expect(button(page, "ghouls")).toHaveAttribute("aria-pressed", "true");
    await tap(button(page, "Back"));
    await tap(button(page, "Back"));
    while (!(await ending.isVisible())) {
      const told = await entries.count();
      if (await ready.count()) {
        await tap(ready.first());
        await tap(orders(page).locator(".table-own").first());
        await expect(commit.or(unchosen).first()).toBeVisible();
        if (await unchosen.count()) await tap(unchosen.first());
        await tap(commit);
      } else await tap(button(page, "next"));
      await expect(entries.nth(told)).toBeAttached();
      await expect(orders(page)).toHaveAttribute("aria-busy", "false");
    }
    await expect(logOf(page)).not.toContainText("refused");
    await expect(page.getByRole("heading", { name: /^Victory: / })).toBeInViewport();
    await expectAccessible(page);

    await tap(button(page, "Full log"));
    await startBattle(page, /Baba/, 1);
    await expect(piece(page, "captain")).toBeInViewport();

    await give(page, "dice ask");
    await prompt(page).fill("next");
    await page.keyboard.press("Enter");
    await doubleTap(button(page, "4"), () => expect(orders(page)).toContainText("outlaws, init"));
    await tap(button(page, "2"));
    await expect(logOf(page)).toContainText(
      /party, initiative 1d6 = 4.*outlaws, initiative 1d6 = 2/,
    );
  });
});
