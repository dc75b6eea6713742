import { defineConfig } from "@playwright/test";

import { systemChromium } from "./support/chromium";

export default defineConfig({
  outputDir: "../../test-results",
  // More than the cores, since a test spends part of its time waiting.
  workers: 3,
  fullyParallel: true,
  forbidOnly: true,
  reporter: "list",
  // Only so that a hang ends. No test measures time.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 1280, height: 720 },
    locale: "en-GB",
    // Far from the demo's zone, so that a time shown in the reader's zone would stand out.
    timezoneId: "Asia/Tokyo",
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
    // A pause after each action exposes a test that holds only while its screen is still loading.
    launchOptions: { ...systemChromium(), slowMo: Number(process.env.AVAL_PAUSE_MS ?? 0) },
  },
});
