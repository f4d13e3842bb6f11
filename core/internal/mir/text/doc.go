// Package text reads and prints machine IR in LLVM's MIR format.
//
// A file is a stream of YAML documents: an optional IR module and then one document for each function.
// Split finds them, a Reader fills a mir.Func from one, and a Printer appends one to a buffer.
//
// Reading loses nothing that llc needs to go on. An opcode that the instruction table lacks, or whose
// operands do not match the table's, becomes isa.OPAQUE; an unknown operand becomes mir.KindText; YAML
// fields, memory operands and debug locations are kept as text in Func.Pasted. Virtual registers are
// numbered by first mention and blocks by layout, as llc numbers them.
//
// What gfxc knows of a function and LLVM's format has no field for is printed in comments that start with
// "# gfxc", which llc skips and the Reader does not.
package text
