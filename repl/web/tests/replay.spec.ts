import { readFile } from "node:fs/promises";
import { button, listed, openFiles, piece, verified, written } from "./library";
import { downloaded, expect, expectAccessible, give, goTo, logOf, test, visit } from "./page";
import { pennon } from "./programs";

const FORMAT_1 = "../../tests/fixtures/format-1.battle";

test("recorded battles are stepped through, branched and tried under other rules", async ({
  page,
}) => {
  const moment = page.getByRole("region", { name: "This command" });
  const commands = page.getByRole("list", { name: "Commands" });
  const slider = page.getByRole("slider", { name: "Command number" });
  const thieves = piece(page, "thieves");
  const close = () => button(page, "Close the replay").click();
  await visit(page, "#replay");
  await expectAccessible(page);

  await test.step("by buttons, keys, the slider and the list", async () => {
    await page.getByRole("link", { name: "lord-baba · 7 commands" }).click();
    await expect(thieves).toContainText("hp 140");
    await button(page, "Next").click();
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("ArrowRight");
    await expect(thieves).toContainText(`hp ${140 - 36}`);
    await expect(moment).toContainText("spears hit thieves for 36.");
    await expectAccessible(page);
    await page.keyboard.press("End");
    await expect(thieves).toContainText("routed");
    await slider.fill("5");
    await expect(thieves).toContainText(`hp ${140 - 36 - 30 - 16}`);
    await commands.getByRole("button", { name: "attack swords" }).click();
    await expect(thieves).toContainText(`hp ${140 - 36 - 30}`);
    await expect(slider).toHaveValue("4");
  });

  await test.step("a branch is a battle of its own", async () => {
    await button(page, "Branch here").click();
    await give(page, "attack dogs thieves rolled 10 8 2");
    await expect(thieves).toContainText(`hp ${140 - 36 - 30 - 8 * 4}`);
    await verified(page, "lord-baba-branch.battle", 5);
    await goTo(page, "Replay");
    await expect(page.getByText("Command 4 of 7")).toBeVisible();
  });

  await test.step("what if, with a house rule", async () => {
    await button(page, "What if?").click();
    await page.getByLabel("Microlite20").check();
    await expectAccessible(page);
    await button(page, "Replay with these").click();
    await expect(moment).toContainText(/1 of spears join swords.*As it was.*hp 112\.5 → 108/);
    await commands.getByRole("button", { name: "3 attack spears" }).click();
    await expect(moment).toContainText(`spears hit thieves for ${36 / 6}.`);
    await expect(moment).toContainText(/As it was.*spears hit thieves for 36\./);
    await expectAccessible(page);
    await commands.getByRole("button", { name: /^4 attack swords.* refused$/ }).click();
    await expect(page.getByText("Command 4 of 7")).toBeVisible();
    await page.getByText("2 commands changed, and 4 refused").click();
    await expect(page.getByText("The rule responsible: m20.rules")).toBeVisible();
    await expectAccessible(page);
    const { path } = await downloaded(button(page, "Download"));
    expect(pennon(["replay", path])).toMatch(/thieves for 6\..*Verified/s);
    await close();
  });

  await test.step("the first format opens, and is downloaded unchanged", async () => {
    await openFiles(page, FORMAT_1);
    await expect(page.getByText("format-1.battle ·")).toBeVisible();
    await button(page, "Last").click();
    await expect(page.getByText("Command 21 of 21")).toBeVisible();
    await expect(moment).toContainText("Victory: north.");
    await expect(piece(page, "raiders")).toContainText("standing 13");
    await expectAccessible(page);
    const { text } = await downloaded(button(page, "Download"));
    expect(text).toBe(await readFile(FORMAT_1, "utf8"));
    await close();
  });

  const native = test.info().outputPath("native.battle");
  const blows = "attack spears thieves rolled 15 6 8\nattack swords thieves rolled 12 5\n";
  pennon(["play", "lord-baba", "--record", native], blows);

  await test.step("the command line's battle is carried on, and stored only once", async () => {
    await goTo(page, "Battles");
    await openFiles(page, native, FORMAT_1, native);
    await expect(page.getByText("Among your battles as native.battle.")).toHaveCount(2);
    await button(page, "Close").click();
    await button(listed(page, "native.battle"), "Resume").click();
    await give(page, "undo");
    await expect(thieves).toContainText(`hp ${140 - 36}`);
    await verified(page, "native.battle", 3);
    await listed(page, "native.battle").getByRole("link", { name: "Replay" }).click();
    await expect(page.getByText("Command 0 of 1")).toBeVisible();
    await goTo(page, "Table");
    await give(page, "note later");
    await goTo(page, "Replay");
    await expect(page.getByText("Command 0 of 2")).toBeVisible();
    expect((await downloaded(button(page, "Download"))).text).toContain("> note later");
    await close();
    await verified(page, "format-1.battle", 26);
  });

  await test.step("a damaged file shows what is sound, and a wrong one says so", async () => {
    const text = (await readFile(FORMAT_1, "utf8")).replace(
      "\n> remove guards",
      "\n> remove nobody",
    );
    await goTo(page, "Replay");
    await openFiles(page, await written("notes.txt", "eggs\n"));
    await expect(page.getByRole("alert")).toContainText("not a recorded battle");
    await goTo(page, "Battles");
    await openFiles(page, await written("damaged.battle", text));
    await expect(page.getByRole("alert")).toContainText("22 commands before that can be recovered");
    await expectAccessible(page);
    await button(page, "Replay what is sound").click();
    await expect(page.getByText("Command 19 of 19")).toBeVisible(); // Less undo, redo and amend.
    await expect(page.getByRole("alert")).toContainText("nobody");
    await button(page, "Branch here").click();
    await expect(logOf(page)).toBeAttached();
    await verified(page, "damaged-branch.battle", 22);
  });
});
