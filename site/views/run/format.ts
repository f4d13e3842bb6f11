/** Shows the bits of a register or of memory as hex, integers or floats. */

export const FORMATS = { hex: "Hex", integer: "Integers", float: "Floats" };
export type Format = keyof typeof FORMATS;

const scratch = new DataView(new ArrayBuffer(8));

function halfToNumber(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  if (exponent === 31) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return exponent === 0 ? sign * fraction * 2 ** -14 : sign * (1 + fraction) * 2 ** (exponent - 15);
}

function floatText(bits: bigint, bytes: number): string {
  scratch.setBigUint64(0, bits, true);
  const value =
    bytes === 2 ? halfToNumber(Number(bits)) : bytes === 4 ? scratch.getFloat32(0, true) : scratch.getFloat64(0, true);
  if (Object.is(value, -0)) return "-0";
  const magnitude = Math.abs(value);
  const extreme = Number.isFinite(value) && value !== 0 && (magnitude < 1e-4 || magnitude >= 1e7);
  return extreme ? value.toExponential(2) : String(Number(value.toPrecision(bytes === 8 ? 15 : 7)));
}

export function formatBits(bits: bigint, bytes: number, format: Format, unsigned = false): string {
  if (format === "hex") return bits.toString(16).padStart(2 * bytes, "0");
  if (format === "float" && bytes > 1) return floatText(bits, bytes);
  return String(unsigned ? bits : BigInt.asIntN(8 * bytes, bits));
}

/** Reads a little-endian element from a string that holds one byte in each character. */
export function readElement(memory: string, index: number, bytes: number): bigint {
  let bits = 0n;
  for (let byte = bytes - 1; byte >= 0; byte--)
    bits = (bits << 8n) | BigInt(memory.charCodeAt(index * bytes + byte) || 0);
  return bits;
}
