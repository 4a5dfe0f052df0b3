import { deflateSync } from "node:zlib";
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
  tap,
  test,
  visit,
} from "./page";
import { pennon } from "./programs";

const HEADING = (title: string, base: string) => `ruleset "${title}":\n    extends "${base}"\n\n`;
const MARKUP = "<img src=x onerror=alert(1)>";

const times = (factor: number, title = "Heavy blows") =>
  `${HEADING(title, "skirmish")}replace define damage_dealt(attacker: combatant, target: combatant):
    "${MARKUP}"
    return usual(attacker, target) * ${factor}

example "a blow of 3 does 6":
    given hero = character(side: "a", hp: 9)
    given ogre = character(side: "b", hp: 20)
    attack(hero, ogre) rolled 15, 3
    expect ogre.hp == 14
`;

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const editorOf = (page: Page) => page.getByRole("textbox", { name: /^Text of / });
const linkOf = (json: string) => `#rules/link/${deflateSync(json).toString("base64url")}`;

async function replaceText(page: Page, text: string): Promise<void> {
  await expect(button(page, "Undo")).toBeVisible();
  await editorOf(page).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

async function renameTo(page: Page, name: string): Promise<void> {
  await button(page, "Rename").click();
  await page.getByLabel("New name").fill(name);
  await page.keyboard.press("Enter");
}

const storedText = async (page: Page) => (await downloaded(button(page, "Download"))).text;

test("a house rule is written, tried, compared and put in force", async ({ page }) => {
  const [mistakes, examples] = [region(page, "Mistakes"), region(page, "Examples")];
  await visit(page);
  await startBattle(page, /Baba/);
  await goTo(page, "Rules");

  await test.step("the starter works", async () => {
    await button(page, "Write a house rule").dblclick();
    await expect(examples).toContainText("1 of 1 example passed");
    await expect(editorOf(page).locator(".keyword").first()).toHaveText("ruleset");
    await expectAccessible(page);
  });

  await test.step("a mistake after emoji is marked, and fixed by keyboard", async () => {
    const line = 'define cry(u: unit) = "🐉🐉 e\u0301lan" if u.moral > 3 else "no"';
    await replaceText(page, HEADING("Cries", "skirmish") + line);
    await expect(mistakes).toContainText("1 error");
    await expect(editorOf(page).locator(".cm-lintRange-error")).toHaveText("moral");
    await expectAccessible(page);
    await page.keyboard.press("Tab");
    await expect(editorOf(page)).not.toBeFocused();
    await mistakes.getByRole("button", { name: "Change to morale" }).press("Enter");
    await expect(editorOf(page)).toContainText('lan" if u.morale > 3');
    await expect(editorOf(page)).toBeFocused();
  });

  await test.step("completion writes out what is replaced", async () => {
    await replaceText(page, HEADING("Heavy blows", "skirmish"));
    await page.keyboard.type("replace damage_de");
    await page.getByRole("option", { name: /^damage_dealt/ }).click();
    await page.keyboard.type("*2");
    await expect(editorOf(page)).toContainText("(attacker: combatant, target: combatant):");
    await button(page, "Format").click();
    await expect(editorOf(page)).toContainText("return usual(attacker, target) * 2");
    await page.keyboard.press("ControlOrMeta+End");
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.type(" + target.h");
    await expect(page.getByRole("listbox")).toBeVisible();
    await page.keyboard.type("p");
    await expect(page.getByRole("listbox")).toBeHidden();
  });

  await test.step("the word at the cursor is explained, and leads to its definition", async () => {
    await replaceText(page, times(2));
    await expect(examples).toContainText("a blow of 3 does 6");
    const name = editorOf(page).getByText("damage_dealt", { exact: true });
    await name.click();
    await expect(region(page, "At the cursor")).toContainText(MARKUP);
    await name.hover();
    await expect(page.locator(".cm-tooltip")).toContainText(MARKUP);
    await page.keyboard.press("F12");
    const game = page.getByRole("dialog", { name: "skirmish.rules" });
    await expect(game.locator(".cm-activeLine")).toContainText("define damage_dealt(");
    await game.getByRole("button", { name: "Close" }).click();
  });

  await test.step("it is used in the battle in hand, and so is an edit", async () => {
    await expect(examples).toContainText("1 of 1 example passed");
    await button(page, "Use it now").click();
    await expect(region(page, "In this battle")).toContainText("Changed define damage");
    await replaceText(page, times(3));
    await expect(examples).toContainText("ogre.hp is 11");
    await expect(examples).toContainText("0 of 1 example passed");
    await button(page, "Put the changes in force").click();
    await expect(region(page, "In this battle")).toContainText("In force in");
    await goTo(page, "Table");
    await give(page, "attack spears thieves rolled 15 1 2");
    await expect(logOf(page)).toContainText("spears hit thieves for 18."); // 1, at scale 6, trebled.
  });

  await test.step("the editor is as it was left", async () => {
    await goTo(page, "Rules");
    await button(page, "Undo").click();
    await expect(editorOf(page)).toContainText("target) * 2");
    await button(page, "Redo").click();
  });

  await test.step("renamed, it stays in force, once, and no new file takes its name", async () => {
    await renameTo(page, "heavy");
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("heavy.rules");
    await expect(region(page, "In this battle")).toContainText("In force in");
    await goTo(page, "Rules");
    await button(page, "Write a house rule").click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("my-house-rule-2.rules");
    await goTo(page, "Rules");
    await page.getByLabel("heavy.rules").click();
    await expect(region(page, "In this battle")).toContainText("unuse my-house-rule");
    await button(page, "In the next battle").click();
    await page.getByLabel("Splintered shields").check();
    await page.getByRole("link", { name: /^Heavy blows/ }).click();
  });

  await test.step("it joins the rules that are chosen, on an even scenario", async () => {
    await expect(page.getByRole("combobox", { name: "Scenario" })).not.toHaveValue("lord-baba");
    await page.getByRole("combobox", { name: "Scenario" }).selectOption("the-ford");
    await page.getByLabel("Use it in the next battle").check();
    const chosen = await page.evaluate(() => localStorage.getItem("pennon setup"));
    expect(JSON.parse(chosen ?? "").rules).toEqual(["skirmish/shields", "heavy.rules"]);
  });

  await test.step("its comparison is the command line's", async () => {
    await button(page, "Compare").click();
    const comparison = region(page, "What does it change?");
    await expect(comparison.getByText(/^heavy\.rules (matters|makes|hardly)/)).toBeInViewport();
    const seed = (await comparison.innerText()).match(/seed (\d+)/i)?.[1] ?? "";
    const { path } = await downloaded(button(page, "Download"));
    const printed = pennon([
      "compare",
      "the-ford",
      path,
      "--rules",
      "skirmish/shields",
      "--seed",
      seed,
      "-n",
      "10000",
    ]);
    const shares = await comparison.locator("td.study-figure").allInnerTexts();
    expect(shares.length).toBeGreaterThanOrEqual(4);
    for (const share of shares) expect(printed).toContain(share);
    await replaceText(page, times(2));
    await expect(comparison).toContainText("files have changed");
    await page.getByRole("combobox", { name: "Scenario" }).selectOption("lord-baba");
    await expect(comparison).not.toContainText("Rounds on average");
  });
});

test("a link carries its bases, replaces nothing, and a bad one says so", async ({ page }) => {
  await visit(page, "#rules");
  let link = "";

  await test.step("share a rule that extends another, which was renamed", async () => {
    await button(page, "Write a house rule").click();
    await replaceText(page, times(2, MARKUP));
    await goTo(page, "Rules");
    await button(page, "Write a house rule").click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("my-house-rule-2.rules");
    await replaceText(page, HEADING("Top", "my-house-rule"));
    await goTo(page, "Rules");
    await page.getByRole("link", { name: MARKUP }).click();
    await renameTo(page, "my-house-rule-2");
    await expect(page.getByRole("alert")).toContainText("my-house-rule-2.rules is taken");
    await page.keyboard.press("Escape");
    await renameTo(page, "bäse");
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("bäse.rules");
    await goTo(page, "Rules");
    await page.getByRole("link", { name: /^Top/ }).click();
    await button(page, "Share").click();
    link = await page.getByLabel("Link", { exact: true }).inputValue();
    await page.keyboard.press("Escape");
  });

  await test.step("once the base differs, the link is kept beside it", async () => {
    await page.goto(link);
    await expect(page.getByText("You already have these very rules.")).toBeVisible();
    await page.goto("./#rules/edit/bäse.rules");
    await replaceText(page, times(3));
    const setup = await page.evaluate(() => localStorage.getItem("pennon setup"));
    await page.goto(link);
    await button(page, "bäse-2.rules").click();
    await expect(region(page, "Examples")).toContainText("1 of 1 example passed");
    await expect(editorOf(page)).toContainText(`ruleset "${MARKUP}"`);
    await expectAccessible(page);
    await button(page, "Keep a copy").click();
    expect(await storedText(page)).toBe(HEADING("Top", "bäse-2.rules"));
    expect(await page.evaluate(() => localStorage.getItem("pennon setup"))).toBe(setup);
    await page.goto("./#rules/edit/bäse.rules");
    await expect(editorOf(page)).toContainText("* 3");
  });

  await test.step("a file named after a chosen house rule does not take its place", async () => {
    await goTo(page, "Rules");
    await page.getByLabel("Minimum damage").check();
    await page.goto(`./${linkOf(JSON.stringify([["minimum-damage.rules", times(9)]]))}`);
    await button(page, "Keep a copy").click();
    await expect(button(page, "Rename")).toBeVisible();
    await goTo(page, "Rules");
    await expect(page.getByLabel("Minimum damage")).toBeChecked();
    await expect(page.getByLabel("minimum-damage.rules")).not.toBeChecked();
  });

  await test.step("bad links", async () => {
    const huge = JSON.stringify([["a.rules", "#".repeat(50_000_000)]]);
    const bad = [
      [link.slice(0, -8), "damaged"],
      [`./${linkOf(huge)}`, "too much for a link"],
      [`./${linkOf('[["a.battle", ""]]')}`, "damaged"],
    ];
    for (const [address = "", message = ""] of bad) {
      await page.goto(address);
      await expect(page.getByRole("alert")).toContainText(message);
    }
    await goTo(page, "Rules");
    await expect(page.getByRole("list", { name: "Your files" }).getByRole("link")).toHaveCount(5);
  });
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("rules are switched, read and copied, and two tabs take turns", async ({ page }) => {
    await visit(page);
    await startBattle(page, /Baba/);
    await goTo(page, "Rules");
    const [inHand, next] = [region(page, "In this battle"), region(page, "In the next battle")];

    await test.step("each list switches only its own battle", async () => {
      await tap(inHand.getByLabel("Minimum damage"));
      await expect(inHand.getByLabel("Minimum damage")).toBeChecked();
      await expectAccessible(page);
      await tap(button(page, "In the next battle"));
      await expect(next.getByLabel("Minimum damage")).not.toBeChecked();
      await tap(next.getByLabel("Sweeping attacks"));
      await tap(button(page, "In this battle"));
      await tap(inHand.getByLabel("Minimum damage"));
      await expect(inHand.getByRole("status")).toContainText("unuse minimum-damage");
      await expect(inHand.getByRole("checkbox", { checked: true })).toHaveCount(0);
    });

    await test.step("a scenario has errors and completion", async () => {
      await tap(button(page, "New scenario"));
      await replaceText(page, "rules: skirmish\nsides:\n  a:\n    b:\n      count: 5\n      hp_e");
      await tap(page.getByRole("option", { name: /^hp_each/ }));
      await page.keyboard.type("many");
      await expect(region(page, "Mistakes")).toContainText(/Line 6:.*many/);
      await tap(button(page, "Delete"));
      await tap(page.getByRole("dialog").getByRole("button", { name: "Delete" }));
      await expect(page.getByRole("list", { name: "Your files" })).toBeHidden();
    });

    await test.step("a shipped rule is read-only until it is copied", async () => {
      await tap(page.getByRole("link", { name: "Minimum damage" }));
      await expect(editorOf(page)).toHaveAttribute("aria-readonly", "true");
      await tap(button(page, "Copy to edit"));
      await replaceText(page, "# first");
      await expectAccessible(page);
    });

    await test.step("a second tab watches until it takes over", async () => {
      const second = await page.context().newPage();
      await visit(second, "#rules/edit/my-minimum-damage.rules");
      await expect(second.getByText("This file is open in another tab")).toBeVisible();
      await editorOf(second).pressSequentially("lost");
      await page.keyboard.insertText(" tab");
      await expect(editorOf(second)).toHaveText("# first tab");
      await tap(button(second, "Edit it here instead"));
      await expect(page.getByText("This file is open in another tab")).toBeVisible();
      await replaceText(second, "# second tab");
      await expect(editorOf(page)).toHaveText("# second tab");
      await second.close();
      await expect(button(page, "Undo")).toBeVisible();
      await page.reload();
      await expect(editorOf(page)).toHaveText("# second tab");
    });
  });
});
