// Later versions of Playwright need more of Firefox than its releases have.
// CHROMIUM names the browser, or FIREFOX another; and PENNON_PYTHON a Python that has Pennon installed.

import { defineConfig } from "@playwright/test";
import { CHROMIUM, DOWNLOADS, FIREFOX, PYTHON } from "./tests/programs";

const port = Number(process.env.PORT ?? 8586);

export default defineConfig({
  testDir: "tests",
  outputDir: "dist/test-results",
  timeout: 240_000,
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  use: {
    baseURL: `http://127.0.0.1:${port}/`,
    serviceWorkers: "block",
    ...(FIREFOX && { browserName: "firefox", channel: "moz-firefox" }),
    launchOptions: { executablePath: FIREFOX ?? CHROMIUM, downloadsPath: DOWNLOADS },
  },
  webServer: {
    command: `"${PYTHON}" -P -m pennon.repl.web web --no-browser --port ${port}`,
    port,
    timeout: 600_000,
  },
});
