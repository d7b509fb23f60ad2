// What ran of one file: its figures, and its source with the lines that never ran marked.

function sourceNode(source, file) {
  const runs = new Map(file.lines);
  const inPart = new Set(file.in_part ?? []);
  const toneOf = line => (runs.get(line) === 0 ? "tone unreached" : inPart.has(line) ? "tone in-part" : "");
  const lines = source.text.replace(/\n$/, "").split("\n").map((text, i) => [source.first_line + i, text]);
  if (!lines.some(([line]) => toneOf(line))) return [];
  const node = element("pre", "source");
  for (const [line, text] of lines) {
    const margin = `${String(line).padStart(5)} ${String(runs.get(line) ?? "").padStart(9)} | `;
    node.append(element("div", toneOf(line), element("span", "faint", margin), text));
  }
  return [node];
}

function coverageNodes(file) {
  const never = file.lines.filter(([, runs]) => runs === 0).map(([line]) => line);
  const sides = (file.branches ?? []).flatMap(branch => branch.taken);
  const parts = [`${file.lines.length - never.length} of ${file.lines.length} lines ran`];
  if (file.in_part) parts.push(`${file.in_part.length} of them only in part`);
  if (sides.length > 0) parts.push(`${sides.filter(Boolean).length} of ${sides.length} sides of branches`);
  const shown = (report.sources ?? []).filter(source => source.file === file.file).flatMap(source => sourceNode(source, file));
  // A run that was killed has not written its sources.
  if (shown.length === 0 && never.length > 0) parts.push(`never ran: ${never.join(", ")}`);
  return [element("p", "", `${file.file}: ${parts.join(", ")}`), ...shown];
}

