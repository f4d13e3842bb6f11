/**
 * For "build keystroke": types letters at the end of a kernel's name, and times each from its key event to the end of
 * the frame that paints the new label in the ISA. The arguments are the browser, the site, llc's flags and a file.
 */

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Page } from "playwright-core";
import { encodeLink } from "../state/link";
import { EMPTY_STATE } from "../state/state";

/** From one painted ISA to the next keystroke: some land while the answers are being made, and some after. */
const PAUSES_MILLISECONDS = [50, 150, 300, 600, 1200];
const ROUNDS = 4;
/** A word, typed at 80 words a minute. Its last letter is timed. */
const WORD = "kernel";
const LETTER_MILLISECONDS = 150;

declare global {
  /** The page's own record: when each key went down, and how long each task took that held it up for over 50 ms. */
  var recorded: { keys: number[]; tasks: number[] };
}

function startRecording(): void {
  globalThis.recorded = { keys: [], tasks: [] };
  addEventListener("keydown", ({ timeStamp }) => recorded.keys.push(timeStamp), { capture: true });
  new PerformanceObserver((list) => recorded.tasks.push(...list.getEntries().map(({ duration }) => duration))).observe({
    type: "longtask",
  });
}

/** Runs in the page. A message that is posted from an animation frame arrives once that frame has been painted. */
function timeUntilPainted(isa: Element, label: string): { milliseconds: Promise<number> } {
  const milliseconds = new Promise<number>((resolve, reject) => {
    setTimeout(() => reject(new Error(`the ISA did not come to show ${label}`)), 120_000);
    const observer = new MutationObserver(() => {
      if (!isa.textContent.includes(label)) return;
      observer.disconnect();
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now() - (recorded.keys.at(-1) ?? 0));
      requestAnimationFrame(() => port2.postMessage(null));
    });
    observer.observe(isa, { childList: true, characterData: true, subtree: true });
  });
  return { milliseconds };
}

const editor = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });

/** Puts the cursor after the first kernel's name, and returns a function that types there and gives the time. */
async function typistAtKernel(page: Page, source: string): Promise<(letters: string) => Promise<number>> {
  const [definition, name] = /^define .*amdgpu_kernel .*?@([\w.$]+)/m.exec(source) ?? [];
  if (!definition) throw new Error("the file needs a kernel whose name has no quotes");
  await editor(page, "IR").press("ControlOrMeta+f");
  await page.getByRole("textbox", { name: "Find" }).pressSequentially(definition);
  for (const key of ["Enter", "Escape", "ArrowRight"]) await page.keyboard.press(key);
  let typed = "";
  return async (letters) => {
    typed += letters;
    const timing = await editor(page, "ISA").evaluateHandle(timeUntilPainted, `${name}${typed}:`);
    for (const [index, letter] of [...letters].entries()) {
      await Promise.all([page.keyboard.press(letter), index < letters.length - 1 && sleep(LETTER_MILLISECONDS)]);
    }
    return timing.evaluate(({ milliseconds }) => milliseconds);
  };
}

function printFigure(name: string, value: string): void {
  console.log(`${name.padEnd(60)} ${value}`);
}

function spread(times: number[]): string {
  const sorted = times.map(Math.round).sort((a, b) => a - b);
  return `${sorted[sorted.length >> 1]} ms (median of ${sorted.length}; worst ${sorted.at(-1)} ms)`;
}

const [executablePath, site, ...args] = process.argv.slice(2);
const file = args.find((arg) => !arg.startsWith("-"));
const source = readFileSync(file ?? "site/examples/saxpy.ll", "utf8");
const flags = args.filter((arg) => arg !== file).join(" ");
const link = await encodeLink({ ...EMPTY_STATE, source, flags, cpu: file ? "" : "gfx1100" });

const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
  page.setDefaultTimeout(120_000);
  await page.goto(`${site}/#${link}`);
  await page.locator(".explained, .diagnostic.error").first().waitFor();
  const [error] = await page.locator(".diagnostic.error span").allTextContents();
  if (error) throw new Error(error);
  const type = await typistAtKernel(page, source);
  await page.evaluate(startRecording);

  const letters: number[] = [];
  const words: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    for (const pause of PAUSES_MILLISECONDS) {
      await sleep(pause);
      letters.push(await type("x"));
    }
    words.push(await type(WORD));
  }
  const longest = Math.max(...(await page.evaluate(() => recorded.tasks)));
  printFigure(`Keystroke to painted ISA, ${basename(file ?? "saxpy.ll")}`, spread(letters));
  printFigure("  the last keystroke of a word", spread(words));
  printFigure("  the longest that the page was held up", longest > 0 ? `${longest} ms` : "under 50 ms");
} finally {
  await browser.close();
}
