// The matrix of cases and backends, its filters, and the details of one result.
// Everything from the report goes into text nodes, never into markup.

const report = JSON.parse(document.getElementById("report").textContent);
const rowsPerPage = 500;
const view = { kind: null, rows: rowsPerPage, selected: null };

function element(tag, classes, ...children) {
  const node = document.createElement(tag);
  node.className = classes;
  node.append(...children);
  return node;
}

function button(classes, label, pressed, action) {
  const node = element("button", classes, label);
  node.setAttribute("aria-pressed", pressed);
  node.onclick = () => { action(); render(); };
  return node;
}

const shortDevice = device => device.replace(/\s*\((R|TM)\)/g, "").replace(/ \(.*|\/.*/, "").slice(0, 22);
const columnOf = result => `${result.backend}\n${result.device}\n${result.driver ?? ""}`;

function kindOf(result) {
  return result.expectation ?? (result.status === "pass" && result.findings.length > 0 ? "warning" : result.status);
}

const gravity = ["crash", "timeout", "fail", "unexpected-pass", "inconclusive", "flake", "expected", "warning", "pass", "skip"];
const rank = result => gravity.indexOf(kindOf(result));
const gravest = results => results.reduce((a, b) => (rank(b) < rank(a) ? b : a));

const columns = new Map();
const cases = new Map();
for (const result of report.results) {
  columns.set(columnOf(result), result);
  if (!cases.has(result.case)) cases.set(result.case, []);
  cases.get(result.case).push(result);
}
const columnKey = result => (result.backend === "cpu" ? "0" : result.device ? "1" : "2") + result.device +
                            result.backend.replace("gles", "a");
const sortedColumns = [...columns].sort(([, a], [, b]) => columnKey(a).localeCompare(columnKey(b)));
const rows = [...cases.values()].sort((a, b) => rank(gravest(a)) - rank(gravest(b)));

function matches(result, search) {
  const words = [result.case, result.backend, result.cause, result.message, ...result.findings.map(f => f.kind)];
  return (view.kind === null || kindOf(result) === view.kind) && words.join(" ").toLowerCase().includes(search);
}

function renderKinds() {
  document.getElementById("kinds").replaceChildren(...gravity.flatMap(kind => {
    const count = report.results.filter(result => kindOf(result) === kind).length;
    const toggle = () => { view.kind = view.kind === kind ? null : kind; };
    return count === 0 ? [] : [button(`tone ${kind}`, `${count} ${kind}`, view.kind === kind, toggle)];
  }));
}

function cell(result) {
  if (!result) return element("td", "");
  const label = kindOf(result) === "fail" ? result.cause ?? "fail" : kindOf(result);
  const node = button(`tone ${kindOf(result)}`, label, result === view.selected, () => { view.selected = result; });
  node.title = result.message;
  return element("td", "", node);
}

function renderMatrix() {
  const search = document.getElementById("search").value.toLowerCase();
  const shown = rows.filter(results => results.some(result => matches(result, search)));
  const heads = sortedColumns.map(([, result]) => {
    const head = element("th", "", result.backend, element("small", "", result.backend === "cpu" ? "" : shortDevice(result.device)));
    head.title = `${result.device}\n${result.driver ?? ""}`;
    return head;
  });
  const row = results => element("tr", "", element("td", "", results[0].case),
    ...sortedColumns.map(([column]) => cell(results.find(result => columnOf(result) === column))));
  document.getElementById("matrix").replaceChildren(
    element("tr", "", element("th", "", `${shown.length} of ${rows.length} cases`), ...heads),
    ...shown.slice(0, view.rows).map(row));
  const more = document.getElementById("more");
  more.hidden = shown.length <= view.rows;
  more.textContent = `Show more (${shown.length - view.rows} left)`;
}

function shortestFloat(value) {
  const digits = [1, 2, 3, 4, 5, 6, 7, 8].find(n => Math.fround(value.toPrecision(n)) === value) ?? 9;
  return Object.is(value, -0) ? "-0" : String(Number(value.toPrecision(digits)));
}

function number(value, absent) {
  if (!value) return [absent];
  let text = String(value.value);
  if (value.type.endsWith("64_t")) {  // a JavaScript number would round it
    text = String(value.type === "int64_t" ? BigInt.asIntN(64, BigInt(value.bits)) : BigInt(value.bits));
  } else if (value.type === "float" && typeof value.value === "number") {
    text = shortestFloat(value.value);
  }
  return [text, element("small", "", value.bits)];
}

function table(heads, lines) {
  const row = (tag, cells) => element("tr", "", ...cells.map(parts => element(tag, "", ...[parts].flat())));
  return lines.length === 0 ? [] : [element("table", "values", row("th", heads), ...lines.map(line => row("td", line)))];
}

const section = (title, nodes) => (nodes.length === 0 ? [] : [element("h3", "", title), ...nodes]);
const preformatted = text => (text ? [element("pre", "", text)] : []);

function findingNodes(finding) {
  const times = finding.count > 1 ? ` (${finding.count} times)` : "";
  return [element("p", "", element("span", `tone ${finding.warning ? "warning" : "fail"}`, finding.kind),
                  `${finding.file}:${finding.line}: ${finding.message}${times}`),
          ...preformatted(finding.source && `${finding.line} | ${finding.source}`)];
}

function rangeText(value) {
  return [value.allowed, value.spread && `spread: ${value.spread}`].filter(Boolean).join("; ");
}

const findNode = find => element("p", "", `${find.kind ?? "new code"} at ${find.file}:${find.line}`,
                                 ` with ${find.inputs || "the first inputs"}`, find.saved ? `; saved as ${find.saved}` : "");

function figures(result) {
  const parts = [`${result.judged} judged`, `${result.unjudged} unjudged`];
  if (typeof result.sampled === "number") parts[0] += `, ${result.sampled} of them by a sample`;
  if (result.max_ulp !== undefined) parts.push(`at most ${real(result.max_ulp).toPrecision(6)} ULP, at ${result.max_ulp_at}`);
  if (result.dispatch_seconds !== undefined) parts.push(`dispatch ${(1000 * result.dispatch_seconds).toPrecision(3)} ms`);
  return [...parts, `${real(result.seconds).toFixed(2)} s`].join(" · ");
}

function detailNodes(result) {
  const sweeps = cases.get(result.case).filter(other => other.binades);
  const verdict = [result.status, result.cause, result.expectation].filter(Boolean).join(" · ");
  const saidByFinding = result.findings.some(finding => result.message.includes(finding.message));
  const mismatches = (result.mismatches ?? []).map(m => [
    [m.path, element("small", "", m.arguments ?? "")], number(m.actual, "not written"), number(m.expected, ""),
    rangeText(m), m.error ?? ""]);
  const components = (result.components ?? []).map(c => [c.path ?? "", number(c.value), rangeText(c)]);
  return [
    element("h2", "", element("span", `tone ${kindOf(result)}`, verdict), result.case),
    element("p", "faint", [result.backend, result.device, result.driver].filter(Boolean).join(" · "), "\n", figures(result)),
    element("p", "", saidByFinding ? "" : result.message),
    ...section("Worst values", table(["Place", "Value", "Expected", "Allowed", "Error"], mismatches)),
    ...section("Values", table(["", "Value", "Allowed"], components)),
    ...section("Images", (result.pictures ?? []).flatMap(pictureNodes)),
    ...section("Findings", result.findings.flatMap(findingNodes)),
    ...section("Found by exploring", (result.finds ?? []).map(findNode)),
    ...section("Coverage", (result.coverage ?? []).flatMap(coverageNodes)),
    ...section("Worst error in ULP, by binade of the input", sweeps.length > 0 ? sweepPlot(sweeps) : []),
    ...section("Advice", (result.advice ?? []).map(advice => element("p", "", advice))),
    ...section("Why the baseline expects it", result.reason ? [element("p", "", result.reason)] : []),
    ...section("Explanation", preformatted(result.explanation)),
    ...section("Log", preformatted(result.log)),
    ...section("Repeat", preformatted(result.repeat)),
  ];
}

function render() {
  renderKinds();
  renderMatrix();
  document.getElementById("detail").replaceChildren(...(view.selected ? detailNodes(view.selected) : []));
}

document.getElementById("run").textContent = [
  `version ${report.glparity}`, report.cpu, report.seed !== null && `seed ${report.seed}`,
  report.shard && `shard ${report.shard.index}/${report.shard.count}`].filter(Boolean).join(" · ");
const problems = [...(report.problems ?? []), ...(report.complete ? [] : ["The run is incomplete."])];
document.getElementById("problems").append(...problems.map(problem => element("p", "", problem)));
document.getElementById("search").oninput = renderMatrix;
document.getElementById("more").onclick = () => { view.rows += 4 * rowsPerPage; renderMatrix(); };
view.selected = rows.length > 0 ? gravest(rows[0]) : null;
render();
