import { expect, expectAccessible, give, logOf, startBattle, test, visit } from "./page";

test("a battle survives a reload", async ({ page }) => {
  await visit(page);
  await expectAccessible(page);
  await startBattle(page, /Baba/);
  await give(page, "attack spears thieves rolled 15 6 8");
  await page.reload();
  await expect(logOf(page)).toContainText("spears hit thieves for 36.");
});
