import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { chromium, type Browser, type Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import type { TestCollector } from '../support/collector.js';

function findChromium() {
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  const onPath = process.env.PATH!.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const found = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!found) throw new Error('No Chromium is on PATH. Install it, or name one in the variable CHROMIUM.');
  return found;
}

/** One page of real Chromium for a test file. A test fails on any console error or request to another host. */
export function usePortal(collector: TestCollector) {
  let browser: Browser;
  const portal = {
    page: undefined as unknown as Page,
    /** A test that expects an error takes it out of here. */
    errors: [] as string[],

    async open(path: string) {
      await portal.page.goto(collector.url + path);
      await portal.settled();
    },

    async settled() {
      await portal.page.waitForFunction(
        () => document.querySelector('main *') && !document.querySelector('[aria-busy=true]'),
      );
    },

    async press(...keys: string[]) {
      for (const key of keys) await portal.page.keyboard.press(key);
    },

    /** Waits until the element holds each of the texts. */
    async sees(selector: string, ...texts: (string | RegExp)[]) {
      const text = async () => (await portal.page.locator(selector).allTextContents()).join('\n');
      for (const wanted of texts) await expect.poll(text, { timeout: 60_000, interval: 30 }).toMatch(wanted);
    },

    /** No serious violation as it stands, and none of contrast in the other theme. */
    async isAccessible() {
      const { page } = portal;
      await portal.settled();
      if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
      const violations = await page.evaluate(async () => {
        const { run } = (window as any).axe as typeof axe;
        const { dataset } = document.documentElement;
        const options = { resultTypes: ['violations' as const], preload: false };
        const theme = dataset.theme;
        const found = (await run(options)).violations;
        dataset.theme = theme === 'dark' ? 'light' : 'dark';
        found.push(...(await run({ ...options, runOnly: ['color-contrast'] })).violations);
        dataset.theme = theme;
        return found
          .filter(({ impact }) => impact === 'serious' || impact === 'critical')
          .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
      });
      expect(violations).toEqual([]);
    },
  };

  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] });
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, timezoneId: 'UTC' });
    page.setDefaultTimeout(60_000);
    page.on('console', (message) => message.type() === 'error' && portal.errors.push(message.text()));
    page.on('pageerror', (error) => portal.errors.push(error.message));
    page.on('request', (sent) => sent.url().startsWith(collector.url) || portal.errors.push(`asked ${sent.url()}`));
    portal.page = page;
  });
  afterEach(() => expect(portal.errors.splice(0)).toEqual([]));
  afterAll(() => browser?.close());
  return portal;
}
