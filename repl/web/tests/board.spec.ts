import type { Page } from "@playwright/test";
import {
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

const button = (page: Page, name: string | RegExp) =>
  page.getByRole("button", { name, exact: true });
const counter = (page: Page, name: string) => page.locator(`.piece[data-piece="${name}"]`);
const place = (page: Page, name: string) => page.locator(`.place[data-place="${name}"]`);
const heading = (page: Page) => page.locator(".table-heading");

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a hex game is played against the computer", async ({ page }) => {
    await visit(page);
    await tap(button(page, "Play against the computer"));
    await page.getByLabel("Battle", { exact: true }).selectOption("two-farms");
    await page.getByLabel("Your side").selectOption("blue");
    await tap(button(page, "Easy"));
    await tap(button(page, "Start"));

    await test.step("it moves first, and its hand is never shown", async () => {
      await expect(heading(page)).toContainText("blue's turn, for command");
      await expect(page.locator(".table-hand button")).not.toHaveCount(0);
      await expect(logOf(page)).toContainText("play ");
      await expect(logOf(page)).not.toContainText("card =");
      await expect(page.locator(".field-side").first()).toContainText("3 hidden");
      await expectAccessible(page);
    });

    await test.step("taps play a card, give an order and move", async () => {
      await give(page, "set blue.hand forward");
      await tap(button(page, /^forward/));
      await expect(counter(page, "hussars")).toHaveClass(/ready/);
      await tap(counter(page, "hussars"));
      await tap(button(page, "order"));
      await expect(logOf(page)).toContainText("order hussars");
      await tap(button(page, "Done"));
      await expect(heading(page)).toContainText("for movement");
      await give(page, "set lancers.at m5");
      await tap(counter(page, "hussars"));
      await expect(place(page, "l6")).toHaveClass(/reachable/);
      await expect(place(page, "l5")).not.toHaveClass(/reachable/);
      await tap(place(page, "l6"));
      await expect(counter(page, "hussars")).toHaveAttribute("data-at", "l6");
    });

    await test.step("a target has its chance", async () => {
      // Woods leave two dice, and each misses a horseman on four faces: 1 - (2/3)².
      await expect(heading(page)).toContainText("for combat");
      await tap(counter(page, "hussars"));
      await expect(counter(page, "lancers")).toContainText("56%");
      await tap(counter(page, "lancers"));
      await expect(page.getByRole("region", { name: "Odds" })).toContainText("56% to hurt lancers");
      await tap(button(page, "Back"));
      await tap(button(page, "Back"));
    });

    await test.step("a hint names a move, and the battle ends", async () => {
      await tap(button(page, "Hint"));
      await expect(button(page, /^Try/)).toContainText(/(attack hussars lancers|done) wins \d+%/);
      await give(page, "set blue.banners 4");
      await expect(page.getByText("Victory: blue").first()).toBeVisible();
    });
  });
});

test("the map takes keys and paint, and two people keep their hands", async ({ page }) => {
  await visit(page);
  await startBattle(page, /Two farms/, 1);
  for (const line of ["play forward", "order voltigeurs", "done"]) await give(page, line);
  await expect(counter(page, "voltigeurs")).toHaveClass(/ready/);
  await page.getByRole("application").focus();
  for (const key of ["ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expect(place(page, "e2")).toHaveClass(/reachable/);
  await page.getByRole("application").focus();
  for (const key of ["ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expect(counter(page, "voltigeurs")).toHaveAttribute("data-at", "e2");

  await button(page, "Referee").click();
  await button(page, "Arrange the map").click();
  await counter(page, "guards").click();
  await place(page, "a7").click();
  await expect(counter(page, "guards")).toHaveAttribute("data-at", "a7");
  await button(page, "ground water").click();
  await place(page, "a3").click();
  await expect(logOf(page)).toContainText("set a3.ground water");
  await button(page, "Back").click();

  await button(page, "View").click();
  await button(page, "Pass the screen over at each turn").click();
  await button(page, "Show blue's hand").click();
  await expect(page.locator(".field-side").first()).toContainText("3 hidden");
  await page.locator(".table-hand button").first().click();
  await button(page, "Done").click();
  await expect(page.getByText("Pass the screen to red")).toBeVisible();
  await page.reload();
  await button(page, "Show red's hand").click();
  await expect(page.locator(".field-side").last()).toContainText("3 hidden");
});

test("the players follow a siege, and its survivors fight on", async ({ page, context }) => {
  await visit(page);
  await startBattle(page, /Harrow Keep/, 1);
  await button(page, "View").click();
  const [screen] = await Promise.all([
    context.waitForEvent("page"),
    button(page, "Open a second screen for keep").click(),
  ]);
  await expect(screen.getByText("spearmen").first()).toBeAttached();
  for (const line of ["set ogres.hp 137", "damage spearmen 7", "auto"]) await give(page, line);
  await expect(screen.getByRole("region", { name: "The story" })).toContainText("advance");
  await expect(screen.locator("body")).not.toContainText(/137|wolf/i);
  await expect(screen.getByRole("list", { name: "keep" })).toContainText("hp 24");
  await expectAccessible(screen);

  await give(page, "set battle.round 16");
  await button(page, "Fight on with the survivors").click();
  await button(page, "Draw up the next battle").click();
  await expect(page.getByText("with its survivors")).toBeVisible();
  await page.getByRole("region", { name: "others" }).getByText("Add a piece").click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^wolves/ })
    .first()
    .click();
  await page.getByLabel(/^count/).fill("5");
  await page.getByRole("dialog").getByRole("button", { name: "Done" }).click();
  await button(page, "Save and start").click();
  await expect(page.getByRole("list", { name: "keep" })).toContainText("Brannoc");
});
