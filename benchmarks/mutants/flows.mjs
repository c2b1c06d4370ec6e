// The flows of this folder as Playwright's documentation would have them: by role and label, with web-first assertions.
// exact or first() stands only where the test would else fail on the unchanged app.

const button = (page, name, options) => page.getByRole('button', { name, ...options });
const link = (page, name, options) => page.getByRole('link', { name, ...options });
const row = (page, text, role = 'row') => page.getByRole(role).filter({ hasText: text });
const exact = true;

async function shows(page, expect, present, absent = []) {
  for (const text of present) await expect(page.getByText(text).filter({ visible: true }).first()).toBeVisible();
  for (const text of absent) await expect(page.getByText(text).filter({ visible: true })).toHaveCount(0);
}

export const flows = {
  async 'kitchensink-todos'(page, base, expect) {
    await page.goto(`${base}/todo`);
    await page.getByPlaceholder('What needs to be done?').fill('Book a pilot');
    await page.keyboard.press('Enter');
    await shows(page, expect, ['3 items left']);
    await page.getByPlaceholder('What needs to be done?').fill('Order fuel');
    await page.keyboard.press('Enter');
    await shows(page, expect, ['Book a pilot', 'Order fuel', '4 items left']);
    await row(page, 'Order fuel', 'listitem').getByRole('checkbox').check();
    await shows(page, expect, ['3 items left']);
    await link(page, 'Active').click();
    await shows(page, expect, ['Pay electric bill'], ['Order fuel']);
    await link(page, 'Completed').click();
    await shows(page, expect, ['Order fuel'], ['Pay electric bill']);
    await link(page, 'All').click();
    await row(page, 'Book a pilot', 'listitem').getByRole('checkbox').check();
    await shows(page, expect, ['2 items left']);
    await button(page, 'Clear completed').click();
    await page.reload();
    await shows(page, expect, ['Pay electric bill', '2 items left'], ['Order fuel', 'Book a pilot']);
  },

  async 'gitea-issue'(page, base, expect) {
    await page.goto(`${base}/harbor/tariffs/issues`);
    await shows(page, expect, ['10 Open', '2 Closed']);
    await link(page, 'New Issue').click();
    await page.getByPlaceholder('Title').fill('Crane 7 is stuck');
    await page.getByRole('textbox', { name: 'Leave a comment' }).fill('It stopped at berth 12.');
    await button(page, 'Create Issue').click();
    await expect(page).toHaveURL(/\/harbor\/tariffs\/issues\/\d+$/);
    await shows(page, expect, ['Crane 7 is stuck', 'It stopped at berth 12.']);
    await page.getByRole('textbox', { name: 'Leave a comment' }).fill('Fixed in 40 minutes.');
    await button(page, 'Comment', { exact }).click();
    await shows(page, expect, ['Fixed in 40 minutes.']);
    await button(page, 'Close Issue').click();
    await expect(button(page, 'Reopen')).toBeVisible();
    await page.goto(`${base}/harbor/tariffs/issues?state=closed`);
    await shows(page, expect, ['Crane 7 is stuck', '3 Closed']);
  },

  async 'gitea-labels'(page, base, expect) {
    await page.goto(`${base}/harbor/tariffs/labels`);
    await button(page, 'New Label').click();
    await page.getByPlaceholder('Label name').fill('customs');
    await page.locator('input[name=color]').fill('#336699');
    await button(page, 'Save').click();
    await shows(page, expect, ['customs', '5 labels']);
    await link(row(page, 'docs', 'listitem'), 'Edit').click();
    await page.getByPlaceholder('Label name').fill('manuals');
    await button(page, 'Save').click();
    await shows(page, expect, ['manuals', 'feature'], ['docs']);
    await link(row(page, 'bug', 'listitem'), 'Delete').click();
    await button(page, 'Confirm').click();
    await shows(page, expect, ['4 labels', 'customs'], ['bug']);
  },

  async 'wagtail-ports'(page, base, expect) {
    await page.goto(`${base}/admin/snippets/guides/port/`);
    await shows(page, expect, ['12 ports']);
    await link(page, 'Add port').click();
    await page.getByRole('textbox', { name: 'Name' }).fill('Oslo');
    await page.getByRole('textbox', { name: 'Country' }).fill('Norway');
    await button(page, 'Save').click();
    await shows(page, expect, ['13 ports']);
    await expect(row(page, 'Oslo')).toContainText('Norway');
    await link(page, 'Lagos').click();
    await page.getByRole('checkbox', { name: 'Open at night' }).check();
    await button(page, 'Save').click();
    await expect(row(page, 'Lagos')).toContainText('True');
    await button(page, "More options for 'Osaka'").click();
    await link(page, 'Delete').click();
    await button(page, 'Yes, delete').click();
    await shows(page, expect, ['12 ports'], ['Japan']);
  },

  async 'django-arabic-ports'(page, base, expect) {
    await page.goto(`${base}/admin/freight/port/`);
    await shows(page, expect, ['6 الموانئ']);
    await link(page, 'أضف ميناء').click();
    await page.getByLabel('الاسم').fill('بيروت');
    await page.getByLabel('الدولة').fill('لبنان');
    await button(page, 'احفظ', { exact }).click();
    await shows(page, expect, ['7 الموانئ']);
    await expect(row(page, 'بيروت')).toContainText('لبنان');
    await link(page, 'صلالة').click();
    await page.getByLabel('الاسم').fill('صحار');
    await button(page, 'احفظ', { exact }).click();
    await expect(row(page, 'صحار')).toContainText('عُمان');
    await row(page, 'طنجة').getByRole('checkbox').check();
    await page.getByLabel('الإجراء:').selectOption('احذف الموانئ المحدّدة');
    await button(page, 'نفّذ').click();
    await button(page, 'نعم، أنا متأكد').click();
    await shows(page, expect, ['6 الموانئ', 'الإمارات', 'عُمان'], ['المغرب']);
    await page.getByRole('textbox', { name: 'Search' }).fill('بيروت');
    await page.keyboard.press('Enter');
    await shows(page, expect, ['لبنان'], ['الإمارات']);
  },

  async 'datasette-orders'(page, base, expect) {
    await page.goto(`${base}/freight`);
    await shows(page, expect, ['240 rows', '12 rows']);
    await link(page, 'orders').click();
    await page.locator('select[name=_filter_column]').selectOption('quantity');
    await page.locator('select[name=_filter_op]').selectOption({ label: '>' });
    await page.locator('input[name=_filter_value]').fill('450');
    await button(page, 'Apply').click();
    await shows(page, expect, ['rows where quantity > 450']);
    await link(page, 'freight').click();
    await link(page, 'ports').click();
    await expect(page).toHaveURL(`${base}/freight/ports`);
    await shows(page, expect, ['12 rows']);
    await row(page, 'Busan').getByRole('link').click();
    await expect(page).toHaveURL(`${base}/freight/ports/3`);
    await shows(page, expect, ['South Korea', 'Busan Terminals']);
    await link(page, 'ports').click();
    await link(page, 'operator').first().click();
    await expect(page).toHaveURL(/_facet=operator/);
  },

  async 'antd-orders'(page, base, expect) {
    await page.goto(`${base}/?page=orders`);
    await shows(page, expect, ['ORD-1001', 'ORD-1010']);
    await button(page, 'Next Page').click();
    await shows(page, expect, ['ORD-1011'], ['ORD-1001']);
    await row(page, 'ORD-1012').getByText('Delete').click();
    await button(page, 'OK').click();
    await shows(page, expect, ['ORD-1013', 'ORD-1021'], ['ORD-1012']);
    await expect(row(page, 'ORD-1013')).toContainText('449');
    await page.getByPlaceholder('Search products').fill('Oak planks');
    await page.keyboard.press('Enter');
    await shows(page, expect, ['ORD-1003'], ['Hex bolts', 'Hose clamps']);
  },
};
