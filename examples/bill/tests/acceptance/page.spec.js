import { expect, test } from '@playwright/test';
import { serve } from '../../scripts/serve.js';

let site;
test.beforeAll(async () => {
  site = await serve();
});
test.afterAll(() => site.close());

async function split(page, total, people) {
  await page.goto(site.url);
  await page.getByLabel('Total').fill(total);
  await page.getByLabel('People').fill(people);
  await page.getByRole('button', { name: 'Split' }).click();
}

// @scenario bill/an-even-split
test('shows what each pays', async ({ page }) => {
  await split(page, '60', '4');
  await expect(page.getByRole('status')).toHaveText('Each pays 15.00');
});

// @scenario bill/nobody-to-pay
test('asks for someone to pay', async ({ page }) => {
  await split(page, '60', '0');
  await expect(page.getByRole('status')).toHaveText('At least one person must pay');
});
