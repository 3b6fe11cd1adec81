// A kernel's totals and its annotated source.

const WASTEFUL_RATIO = 1.2;

const operationsOf = (counts) =>
  sum(["fp16", "fp32", "fp64", "matrix"], (kind) => counts[`${kind}_operations`] ?? 0);

/** The kinds of access that a kernel or a line makes. */
const accessesOf = (counts) =>
  Object.entries(ACCESSES)
    .filter(([key]) => counts[`${key}_requests`])
    .map(([key, { name, unit }]) => {
      const [cost, ideal] = [counts[`${key}_${unit}`], counts[`${key}_ideal_${unit}`]];
      return { key, name, unit, cost, ideal, requests: counts[`${key}_requests`],
        bytes: counts[`${key}_bytes`], isWasteful: cost >= WASTEFUL_RATIO * ideal };
    });

const activeLaneCount = (counts) => rounded(counts.thread_instructions / counts.warp_instructions || 0);

const headings = (...names) =>
  html("tr", {}, names.map((name) =>
    html("th", { class: name.startsWith("#") && "number" }, name.replace(/^#/, ""))));

function kernelTiles(kernel, estimate) {
  const usual = kernel.shapes.reduce((best, shape, i, all) => (shape.launches > all[best].launches ? i : best), 0);
  const [shape, held] = [kernel.shapes[usual], estimate.shapes[usual]];
  const size = (axes) => axes.join("×").replace(/(×1)+$/, "");
  const blocks = size(shape.grid) === "1" ? "1 block" : `${size(shape.grid)} blocks`;
  const others = kernel.shapes.length > 1 ? `, and ${counted(kernel.shapes.length - 1, "other shape")}` : "";
  return html("div", { class: "tiles" },
    tile("Launches", count(kernel.launches), `${blocks} of ${size(shape.block)}${others}`),
    tile("Occupancy", `≤ ${percent(held.occupancy)}`,
      `${bytes(shape.shared_bytes)} shared${held.occupancy < 1 ? `; limited by ${held.limit}` : ""}`),
    tile("Active lanes", `${activeLaneCount(kernel)} of 32`,
      `${brief(kernel.divergent_branches)} of ${brief(kernel.branches)} branches diverge`),
    tile("Floating point", brief(operationsOf(kernel)), "operations"),
    tile("Global memory", bytes(kernel.distinct_bytes), "in distinct sectors"));
}

function accessTable(kernel) {
  const rows = accessesOf(kernel).map((access) =>
    html("tr", {}, html("td", {}, access.name), numberCell(count(access.requests)),
      numberCell(`${count(access.cost)} ${access.unit}`), numberCell(rounded(access.cost / access.requests)),
      numberCell(rounded(access.ideal / access.requests)), numberCell(bytes(access.bytes)),
      numberCell(percent(access.ideal / access.cost), access.isWasteful ? "bad" : "good")));
  return rows.length > 0 && html("div", { class: "scroll" }, html("table", {},
    headings("Access", "#Requests", "#Cost", "#Each", "#Ideal", "#Bytes", "#Efficiency"), rows));
}

function togglePicture(button, line, key) {
  const row = button.closest("tr");
  const shown = row.nextElementSibling?.dataset.request;
  if (shown) row.nextElementSibling.remove();
  if (shown === key) return;
  row.after(html("tr", { "data-request": key },
    html("td", { colspan: 5 }, drawRequest(key, line.worst_requests[key]))));
}

function lineChips(line) {
  const chips = accessesOf(line).map(({ key, name, unit, cost, ideal, requests, isWasteful }) => {
    const text = `${name} · ${rounded(cost / requests)} ${cost === requests ? unit.replace(/e?s$/, "") : unit}`;
    const attributes = { class: `chip ${isWasteful ? "bad" : "good"}`,
      title: `${counted(requests, "request")}; ${rounded(ideal / requests)} each would do` };
    if (cost === ideal) return html("span", attributes, text);
    return html("button", { ...attributes, click: (event) => togglePicture(event.target, line, key) }, text);
  });
  const remark = (amount, text) => amount > 0 && html("span", { class: "chip faint" }, text);
  return [
    chips,
    remark(line.divergent_branches, `${percent(line.divergent_branches / line.branches)} diverge`),
    remark(line.local_accesses, "local memory"),
    remark(operationsOf(line), `${brief(operationsOf(line))} flop`),
  ];
}

/** The lines that ran, those in short gaps between them, and the function's first and last. */
function numbersToShow(file, lines) {
  const shown = new Set();
  lines.forEach(({ line }, i) => {
    const previous = lines[i - 1]?.line ?? -Infinity;
    const isBlank = (n) => !sourceText(file, n)?.trim();
    let [first, last] = [line, line];
    if (line - previous <= 8) first = previous;
    while (!isBlank(first - 1)) first--;
    while (!isBlank(last + 1) && !/^}/.test(sourceText(file, last) ?? "")) last++;
    for (let n = first; n <= last; n++) shown.add(n);
  });
  return ascending(shown);
}

function sourceTable(file, lines) {
  const byNumber = new Map(lines.map((line) => [line.line, line]));
  const rows = numbersToShow(file, lines).map((number, i, numbers) => {
    const line = byNumber.get(number);
    const isWasteful = line !== undefined && accessesOf(line).some((access) => access.isWasteful);
    return [
      i > 0 && numbers[i - 1] !== number - 1 && html("tr", {}, numberCell("⋯", "faint")),
      html("tr", { class: isWasteful && "wasteful" },
        numberCell(number || "", "faint"),
        html("td", { class: "code" }, highlight(sourceText(file, number) ?? "")),
        numberCell(line && brief(line.warp_instructions), "faint"),
        numberCell(line && activeLaneCount(line), "faint"),
        html("td", {}, line && lineChips(line))),
    ];
  });
  return html("div", { class: "scroll" }, html("table", { class: "source" },
    headings("", baseName(file) || "no line information", "#Warp instr.", "#Lanes", "Cost of a request"),
    rows));
}

function kernelCard(index, estimates, longest, isOpen) {
  const [kernel, estimate] = [profile.kernels[index], estimates.kernels[index]];
  const files = [...new Set(kernel.lines.map((line) => line.file))];
  const heading = [
    html("span", { class: "title mono", title: kernel.name }, kernel.name),
    html("span", { class: "faint" }, `limited by ${estimate.limit}`),
    meter(estimate.seconds / longest),
    html("span", { class: "time" }, about(estimate.seconds)),
  ];
  const body = () => [
    kernelTiles(kernel, estimate),
    accessTable(kernel),
    files.map((file) => sourceTable(file, kernel.lines.filter((line) => line.file === file))),
  ];
  return fill(foldingCard(heading, body, isOpen), { id: `kernel-${index}` }, []);
}

const kernelsByTime = (estimates) =>
  range(profile.kernels.length).sort((a, b) => estimates.kernels[b].seconds - estimates.kernels[a].seconds);

function kernelsSection(estimates) {
  const order = kernelsByTime(estimates);
  if (order.length === 0) return html("div", { class: "card body" }, "No kernel ran.");
  return order.map((index, rank) =>
    kernelCard(index, estimates, estimates.kernels[order[0]].seconds, rank < 2));
}
