import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { defineConfig } from '@playwright/test';

const chromium =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .flatMap((folder) => [join(folder, 'chromium'), join(folder, 'chromium-browser')])
    .find(existsSync);

if (!chromium) {
  console.error('looked in CHROMIUM and on PATH: chromium: not found');
  process.exit(127); // what a shell gives for a missing tool, so rein abstains
}

export default defineConfig({
  testDir: 'tests/acceptance',
  outputDir: 'reports/e2e',
  reporter: [['list'], ['junit', { outputFile: 'reports/e2e.xml' }]],
  use: { launchOptions: { executablePath: chromium } },
});
