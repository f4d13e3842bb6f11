/** The dialog behind the occupancy figure: what limits it, for a launch that can be edited. */

import type { CompiledFunction, OccupancyLimit, OccupancyReport } from "../../wasm/api";
import type { Playground } from "../playground/playground";
import { showDialog } from "../ui/dialog";
import { h, setChildren } from "../ui/dom";

function advice({ resource, waves, fewer }: OccupancyLimit, report: OccupancyReport): string {
  if (waves > report.waves || report.waves === report.maxWaves) return "";
  if (fewer === 0) return "Limits it.";
  return `Limits it. ${fewer} ${resource === "LDS" ? "bytes " : ""}fewer would allow more waves.`;
}

function limitRow(limit: OccupancyLimit, report: OccupancyReport): HTMLElement {
  const meter = h("meter", {
    max: report.maxWaves,
    value: limit.waves,
    "aria-label": `Waves that ${limit.resource} allow`,
  });
  const cells = [h("td", {}, meter, ` ${limit.waves}`), h("td", {}, advice(limit, report))];
  return h("tr", {}, h("th", { scope: "row" }, limit.resource), ...cells);
}

/** Says which launch the headline figure is for, since another may give more waves or fewer. */
function basis({ occupancy, workgroupSize, paddingVgprs }: CompiledFunction): string {
  const launch = `The figure of ${occupancy} holds for workgroups of ${workgroupSize} with no dynamic LDS.`;
  return paddingVgprs
    ? `${launch} amdgpu-waves-per-eu keeps it down by claiming ${paddingVgprs} unused VGPRs.`
    : launch;
}

export function showOccupancy(playground: Playground): void {
  const result = playground.output.value.good?.result;
  const kernel = playground.chosenFunction();
  if (!result || !kernel) return;
  const workgroup = h("input", {
    type: "number",
    min: 1,
    max: 1024,
    value: kernel.workgroupSize,
    required: true,
    oninput: update,
  });
  const dynamicLds = h("input", { type: "number", min: 0, max: 1 << 20, value: 0, required: true, oninput: update });
  const verdict = h("p", { role: "status", class: "verdict" });
  const table = h("table", { class: "limits" });

  async function update(): Promise<void> {
    if (!result || !kernel) return;
    const invalid = [workgroup, dynamicLds].find((field) => !field.validity.valid);
    if (invalid) {
      verdict.textContent = invalid.validationMessage;
      table.replaceChildren();
      return;
    }
    const { vgprs, agprs, sgprs, paddingVgprs = 0, ldsBytes } = kernel;
    const use = {
      vgprs,
      agprs,
      sgprs,
      paddingVgprs,
      ldsBytes: ldsBytes + dynamicLds.valueAsNumber,
      workgroupSize: workgroup.valueAsNumber,
    };
    const report = (await (await playground.compiler()).call("occupancy", [result.cpu, result.waveSize, use])).value;
    const most =
      report.waves === report.maxWaves ? ", which is all that it has room for" : ` of a possible ${report.maxWaves}`;
    verdict.textContent =
      report.waves === 0
        ? "This launch does not fit."
        : `Each SIMD holds ${report.waves} wave${report.waves === 1 ? "" : "s"}${most}.`;
    const head = h(
      "tr",
      {},
      ...["Resource", "Waves that it allows", "Effect"].map((text) => h("th", { scope: "col" }, text)),
    );
    setChildren(table, [head, ...report.limits.map((limit) => limitRow(limit, report))]);
  }

  const fields = [h("label", {}, "Workgroup size", workgroup), h("label", {}, "Dynamic LDS, in bytes", dynamicLds)];
  showDialog(
    `Occupancy on ${result.cpu}, wave${result.waveSize}`,
    h("p", {}, basis(kernel)),
    h("div", { class: "fields" }, ...fields),
    verdict,
    table,
  );
  void update();
}
