// Uses each control of a profile's page. page_test.py appends it, and fails on an exception.

const all = (selector) => [...document.querySelectorAll(selector)];

function expect(isTrue, what) {
  if (!isTrue) throw new Error(`expected ${what}`);
}

function choose(control, value, event) {
  control.value = value;
  control.dispatchEvent(new Event(event));
}

const adviceOnH100 = document.querySelector("#mend").textContent;
choose(document.getElementById("gpu"), "t4", "change");
expect(document.querySelector("#mend").textContent !== adviceOnH100, "other estimates for another GPU");

const shown = all("#mend details").length;
document.querySelector("#mend button.more").click();
expect(all("#mend details").length > shown, "the rest of the advice");

for (const card of all("#mend details:not([open])")) {
  card.querySelector("summary").click();
  card.dispatchEvent(new Event("toggle"));  // The browser's own comes after this script.
  expect(card.open && card.textContent.includes("Try: "), "an open card with its help");
}

for (const link of all("#mend a")) {
  link.click();
  expect(document.querySelector(link.hash).querySelector("table.source"), "the kernel's source");
}

expect(all("button.chip").length > 0, "costs to select");
for (const chip of all("button.chip")) {
  const picture = () => chip.closest("tr").nextElementSibling?.querySelector("svg");
  chip.click();
  expect(picture(), "a picture of the request");
  chip.click();
  expect(!picture(), "no picture after a second click");
}

const timelineWidth = () => document.querySelector("#timeline svg").getBoundingClientRect().width;
const before = timelineWidth();
choose(document.querySelector("#timeline input"), 3, "input");
expect(Math.round(timelineWidth() / before) === 8, "a timeline eight times as wide");
expect(document.documentElement.scrollWidth <= window.innerWidth, "a page that keeps its width");

document.body.append("Every control works.");
