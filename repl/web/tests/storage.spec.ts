import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, extname } from "node:path";
import { type BrowserContext, chromium } from "@playwright/test";
import { button, listed, openFiles, piece, verified, written } from "./library";
import {
  downloaded,
  expect,
  expectAccessible,
  give,
  goTo,
  logOf,
  startBattle,
  test,
  visit,
} from "./page";
import { CHROMIUM, FIREFOX, pennon } from "./programs";

// The thieves have 140 hit points. The spears have a scale of 6, and the swords of 5.
const SPEARS = "attack spears thieves rolled 15 6 8";
const SWORDS = "attack swords thieves rolled 12 5";
const PROFILE = "../../tests/fixtures/release-1/browser.json";
const TROOPS = "troops: {pikes: {hp_each: 4}}";
const [AFTER_SPEARS, AFTER_BOTH] = ["hp 104", "hp 79"];

test("a battle survives a reload, and a second tab cannot damage it", async ({ page, context }) => {
  await visit(page);
  await startBattle(page, /Baba/);
  await give(page, SPEARS);
  await page.reload();
  await expect(logOf(page)).toContainText("spears hit thieves for 36.");

  const second = await context.newPage();
  await visit(second);
  const first = listed(second, "lord-baba.battle");
  await button(first, "Resume").click();
  await expect(first.getByRole("alert")).toContainText("open in another tab");
  await button(first, "Delete").click();
  const dialog = second.getByRole("dialog");
  await button(dialog, "Delete").click();
  await expect(dialog.getByRole("alert")).toContainText("open in another tab");
  await expectAccessible(second);
  await button(dialog, "Keep it").click();

  await startBattle(second, /Baba/);
  await give(second, "attack spears thieves rolled 15 1 2");
  for (const [tab, side] of [
    [page, "party"],
    [second, "outlaws"],
  ] as const) {
    await button(tab, "View").click();
    await button(tab, `Hide the numbers of ${side}`).click();
  }
  await page.reload();
  await expect(page.getByText("numbers hidden")).toBeVisible();
  await expect(piece(page, "spears")).not.toContainText("hp");
  await give(page, SWORDS);
  await expect(piece(page, "thieves")).toContainText(AFTER_BOTH);
  await verified(second, "lord-baba-2.battle", 1);

  await page.close();
  await button(listed(second, "lord-baba-2.battle"), "Delete").click();
  await button(dialog, "Delete").click();
  await expect(listed(second, "lord-baba-2.battle")).toBeHidden();
  await button(first, "Resume").click();
  await expect(piece(second, "thieves")).toContainText(AFTER_BOTH);
  await verified(second, "lord-baba.battle", 2);
});

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** A host that has the site in a folder, and lets the browser's ordinary cache keep none of it. */
async function host(): Promise<{ address: string; stop: () => void }> {
  const server = createServer(async ({ url = "" }, response) => {
    const name = url.endsWith("/") ? "index.html" : basename(url);
    const data = await readFile(`dist/site/${name}`).catch(() => null);
    const type = TYPES[extname(name)] ?? "text/plain";
    response.writeHead(data ? 200 : 404, { "content-type": type, "cache-control": "no-store" });
    response.end(data);
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/club/pennon/`;
  return { address, stop: () => server.close().closeAllConnections() };
}

async function kill(context: BrowserContext): Promise<void> {
  const session = await context.browser()?.newBrowserCDPSession();
  const { processInfo = [] } = (await session?.send("SystemInfo.getProcessInfo")) ?? {};
  const browser = processInfo.find((it) => it.type === "browser");
  if (!browser?.id) throw new Error("the browser did not say which process it is");
  const closed = context.waitForEvent("close");
  process.kill(browser.id, "SIGKILL");
  await closed;
}

test("after one visit and a killed browser, the battle and every screen work offline", async () => {
  test.skip(Boolean(FIREFOX), "It starts a Chromium of its own.");
  const { address, stop } = await host();
  const launch = () =>
    chromium.launchPersistentContext(test.info().outputPath("profile"), {
      executablePath: CHROMIUM,
      baseURL: address,
      serviceWorkers: "allow",
    });
  let context = await launch();
  try {
    const before = await context.newPage();
    await visit(before);
    await expect(before.getByText("This page now works offline.")).toBeVisible();
    await openFiles(before, await written("mine.yaml", TROOPS));
    await button(before, "Close").click();
    await startBattle(before, /Baba/);
    await give(before, SPEARS);
    await kill(context);
    stop();

    context = await launch();
    const page = await context.newPage();
    await visit(page);
    await expect(piece(page, "thieves")).toContainText(AFTER_SPEARS);
    await give(page, SWORDS);
    await verified(page, "lord-baba.battle", 2);
    await expect(listed(page, "mine.yaml")).toContainText("troops");

    await listed(page, "lord-baba.battle").getByRole("link", { name: "Replay" }).click();
    await button(page, "Last").click();
    await expect(piece(page, "thieves")).toContainText(AFTER_BOTH);

    await goTo(page, "Rules");
    await button(page, "Write a house rule").click();
    await expect(page.getByRole("textbox", { name: /^Text of / })).toContainText("ruleset");
    await expect(page.getByText("1 of 1 example passed")).toBeVisible();

    await visit(page, "#print/report");
    await expect(page.frameLocator("iframe").locator("body")).toContainText("thieves for 36");

    await visit(page, "#study/simulate");
    await page.getByLabel("Battles", { exact: true }).fill("100");
    await button(page, "Simulate").click();
    const result = page.getByRole("region", { name: "Result" });
    await expect(result).toContainText("100 battles");
    await expect(result).not.toContainText("Python"); // It would, if the assembler were missing.

    await goTo(page, "Battles");
    const [licences] = await Promise.all([
      context.waitForEvent("page"),
      page.getByRole("link", { name: "Licences" }).click(),
    ]);
    await expect(licences.locator("body")).toContainText("==== preact");
    const [manual] = await Promise.all([context.waitForEvent("page"), goTo(page, "Help")]);
    await manual.getByRole("link", { name: "prompt's commands" }).click();
    await expect(manual.locator(":target")).toHaveText("The prompt");
  } finally {
    stop();
    await context.close();
  }
});

/** Each write gets only ten bytes in, until the worker is sent the event "room". */
function cutWritesShort(): void {
  const { prototype } = FileSystemSyncAccessHandle;
  const { write } = prototype;
  prototype.write = function (data, options) {
    return write.call(this, (data as Uint8Array).subarray(0, 10), options);
  };
  addEventListener("room", () => {
    prototype.write = write;
  });
}

async function storedText(name: string): Promise<string> {
  const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("pennon");
  return (await (await folder.getFileHandle(name)).getFile()).text();
}

test("full storage is reported, and is caught up with once there is room", async ({ page }) => {
  test.skip(Boolean(FIREFOX), "Only Chromium can be told that its storage is full.");
  await visit(page);
  const browser = await page.context().newCDPSession(page);
  const origin = new URL(page.url()).origin;
  await browser.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  await startBattle(page, /Baba/);
  await give(page, SPEARS);
  const warning = page.getByRole("alert").filter({ hasText: "Not saved." });
  await expect(warning).toContainText("storage is full.");
  await expectAccessible(page);
  const { path, text } = await downloaded(button(warning, "Download lord-baba.battle"));
  expect(pennon(["replay", path])).toContain("Verified: 1 command");

  await browser.send("Storage.overrideQuotaForOrigin", { origin });
  await button(warning, "Try again").click();
  await expect(warning).toBeHidden();

  // A disk that fills in the middle of a command leaves the battle whole, as it was before that.
  await page.workers()[0]?.evaluate(cutWritesShort);
  await give(page, SWORDS);
  await expect(warning).toBeVisible();
  expect(await page.evaluate(storedText, "lord-baba.battle")).toBe(text);
  await page.workers()[0]?.evaluate(() => dispatchEvent(new Event("room")));
  await button(warning, "Try again").click();
  await expect(warning).toBeHidden();
  await page.reload();
  await expect(piece(page, "thieves")).toContainText(AFTER_BOTH);
});

/** As a browser does when it is told to block a site's data. */
function refuseStorage(): void {
  const refuse = () => {
    throw new DOMException("refused", "SecurityError");
  };
  navigator.storage.getDirectory = async () => refuse();
  indexedDB.open = refuse;
  for (const name of ["localStorage", "sessionStorage"]) {
    Object.defineProperty(globalThis, name, { get: refuse });
  }
}

test("with storage refused, battles and files can be used and downloaded", async ({ page }) => {
  await page.addInitScript(refuseStorage);
  const body = `(${refuseStorage})();\n${await readFile("dist/site/worker.js", "utf8")}`;
  await page.route("**/worker.js", (it) => it.fulfill({ body, contentType: "text/javascript" }));
  await visit(page);
  await openFiles(page, await written("mine.yaml", TROOPS));
  await button(page, "Close").click();
  const warning = page.getByRole("alert").filter({ hasText: "Not saved." });
  const file = await downloaded(button(warning, "Download mine.yaml"));
  expect(file.text).toBe(TROOPS);

  await startBattle(page, /Baba/);
  await give(page, SPEARS);
  await startBattle(page, /The ford/);
  await expect(button(warning, "Download lord-baba.battle")).toBeVisible();
  await goTo(page, "Battles");
  await expect(listed(page, "lord-baba.battle")).toContainText("not saved");
  await button(listed(page, "lord-baba.battle"), "Resume").click();
  await expect(piece(page, "thieves")).toContainText(AFTER_SPEARS);
  await give(page, SWORDS);
  await verified(page, "lord-baba.battle", 2);
});

/** What the first release left in a browser. Files and battles are as text. */
type Profile = Record<"notes" | "files" | "battles", Record<string, string>>;

async function restore({ notes, files, battles }: Profile): Promise<void> {
  for (const [key, text] of Object.entries(notes)) localStorage.setItem(key, text);
  const root = await navigator.storage.getDirectory();
  const folder = await root.getDirectoryHandle("pennon", { create: true });
  for (const [name, text] of Object.entries(battles)) {
    const file = await (await folder.getFileHandle(name, { create: true })).createWritable();
    await file.write(text);
    await file.close();
  }
  const opening = indexedDB.open("pennon");
  opening.onupgradeneeded = () => {
    const store = opening.result.createObjectStore("files");
    for (const [name, text] of Object.entries(files))
      store.put(new TextEncoder().encode(text), name);
  };
  await new Promise((opened) => opening.addEventListener("success", opened));
}

test("what the first release stored opens whole", async ({ page }) => {
  await page.goto("manual-browser.html");
  await page.evaluate(restore, JSON.parse(await readFile(PROFILE, "utf8")));
  await visit(page);
  await expect(page.getByText("numbers hidden")).toBeVisible();
  await expect(piece(page, "thieves")).not.toContainText("hp");
  await button(page, "View: players'").click();
  await button(page, "Show everything").click();
  await expect(piece(page, "thieves")).toContainText(`hp ${140 - 2 * 6}`);
  await page.getByLabel("Command", { exact: true }).press("ArrowUp");
  await expect(page.getByLabel("Command", { exact: true })).toHaveValue(/^attack spears/);

  // The rule in force doubles damage, and its file has since been edited to treble it.
  await give(page, "reload");
  await give(page, "attack swords thieves rolled 15 1 2");
  await expect(piece(page, "thieves")).toContainText(`hp ${140 - 2 * 6 - 3 * 5}`);
  await verified(page, "lord-baba.battle", 4);
  await expect(listed(page, "the-ford.battle")).toContainText("Victory");
  await expect(listed(page, "my-house-rule.rules")).toContainText("Heavy blows");

  await page.getByRole("link", { name: "Draw up a roster" }).click();
  await expect(page.getByLabel("Title")).toHaveValue("Marsh fight");
  await expect(piece(page, "orcs")).toContainText("count 10");
  await goTo(page, "Rules");
  await button(page, "In the next battle").click();
  await expect(page.getByLabel("Minimum damage")).toBeChecked();
});
