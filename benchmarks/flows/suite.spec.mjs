// The flows in testdata/frontends/flows, step for step, in Playwright Test.
import { expect, test } from '@playwright/test';

test('TodoMVC', async ({ page }) => {
  await page.goto(process.env.TODOMVC);
  for (const item of ['Buy milk', 'Water the plants', 'Call the bank']) {
    await page.getByPlaceholder('What needs to be done?').fill(item);
    await page.keyboard.press('Enter');
  }
  await expect(page.getByText('3 items left')).toBeVisible();
  await page.getByRole('listitem').filter({ hasText: 'Buy milk' }).getByRole('checkbox').check();
  await expect(page.getByText('2 items left')).toBeVisible();
  await page.getByRole('link', { name: 'Active' }).click();
  await expect(page.getByText('Call the bank')).toBeVisible();
  await expect(page.getByText('Buy milk')).toBeHidden();
  await page.getByText('Call the bank').dblclick();
  await page.locator('.edit').fill('Call the vet');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Call the vet')).toBeVisible();
  await expect(page.getByText('Call the bank')).toBeHidden();
  await page.getByText('Water the plants').hover();
  await page.getByRole('listitem').filter({ hasText: 'Water the plants' }).getByRole('button').click();
  await expect(page.getByText('1 item left')).toBeVisible();
  await expect(page.getByText('Water the plants')).toBeHidden();
  await page.getByRole('link', { name: 'All' }).click();
  await page.getByText('Clear completed').click();
  await expect(page.locator('#todo-list li')).toHaveCount(1);
});

test("Django's admin", async ({ page }) => {
  await page.goto(`${process.env.DJANGO}/admin/`);
  await page.getByLabel('Username').fill('ada');
  await page.getByLabel('Password').fill('test-password');
  await page.getByRole('button', { name: 'Log in' }).click();
  await expect(page.getByRole('heading', { name: 'Site administration' })).toBeVisible();
  await page.getByRole('link', { name: 'Groups' }).click();
  await page.getByRole('link', { name: 'Add group' }).click();
  await page.getByLabel('Name:').fill('Editors');
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(page.getByRole('row', { name: 'Editors' })).toBeVisible();
  await page.getByRole('textbox', { name: 'Search' }).fill('edit');
  await page.keyboard.press('Enter');
  await expect(page.getByText('1 result')).toBeVisible();
  await expect(page.getByText('Auditors')).toBeHidden();
  await page.getByRole('link', { name: 'Editors' }).click();
  await page.getByLabel('Name:').fill('Editors in chief');
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(page.getByRole('row', { name: 'Editors in chief' })).toBeVisible();
  await page.getByRole('row').getByRole('link', { name: 'Editors in chief' }).click();
  await page.getByRole('link', { name: 'Delete', exact: true }).click();
  await page.getByRole('button', { name: 'Yes, I’m sure' }).click();
  await expect(page.getByText('0 groups')).toBeVisible();
  await expect(page.getByRole('row', { name: 'Editors' })).toBeHidden();
});
