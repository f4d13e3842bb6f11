/**
 * Demangles the Itanium C++ names that GPU code has: namespaces, templates, operators, lambdas, vectors and address
 * spaces. The return type is left out. A name that uses more, such as an expression, gives its leading identifiers.
 */

import { ABBREVIATIONS, BUILTIN_TYPES, LITERAL_SUFFIXES, OPERATORS } from "./tables";

/** Substitutions let a short name expand exponentially. */
const LONGEST_PART = 4000;

export function demangle(symbol: string): string {
  if (!symbol.startsWith("_Z")) return symbol;
  const [mangled = "", ...suffixes] = symbol.slice(2).split(".");
  const suffix = suffixes.length > 0 ? ` (.${suffixes.join(".")})` : "";
  const reader = new Reader(mangled);
  try {
    const text = reader.encoding();
    return reader.atEnd ? text + suffix : symbol;
  } catch {
    return reader.outermostName ? `${reader.outermostName}…` : symbol;
  }
}

interface Name {
  text: string;
  /** A function template's encoding holds its return type, unless it is a constructor or a destructor. */
  hasReturnType: boolean;
  qualifiers: string;
}

class Reader {
  outermostName = "";
  #at = 0;
  #depth = 0;
  readonly #substitutions: string[][] = [];
  /** Each is a list, since an argument may be a pack. */
  #templateArguments: string[][] = [];
  #lastIdentifier = "";

  constructor(private readonly text: string) {}

  get atEnd(): boolean {
    return this.#at === this.text.length;
  }

  encoding(): string {
    const name = this.#name(true);
    if (this.atEnd || this.#peek("E")) return name.text;
    if (name.hasReturnType) this.#type();
    return `${name.text}(${this.#parameters()})${name.qualifiers}`;
  }

  #peek(prefix: string): boolean {
    return this.text.startsWith(prefix, this.#at);
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    const match = pattern.exec(this.text.slice(this.#at, this.#at + 40));
    this.#at += match?.[0].length ?? 0;
    return match;
  }

  #need<T>(value: T | null | undefined): T {
    if (value === null || value === undefined) throw new SyntaxError("not a name that is understood");
    return value;
  }

  #lookUp(table: Record<string, string>): string | undefined {
    const code = Object.keys(table).find((key) => this.#peek(key));
    this.#at += code?.length ?? 0;
    return code && table[code];
  }

  #remember(parts: string[]): string[] {
    if (parts.join().length > LONGEST_PART) throw new RangeError("too long");
    this.#substitutions.push(parts);
    return parts;
  }

  #parameters(): string {
    const types: string[] = [];
    while (!this.atEnd && !this.#peek("E")) types.push(...this.#type());
    return types.join() === "void" ? "" : types.join(", ");
  }

  /** ofFunction is set for the name whose template arguments T_ refers to. */
  #name(ofFunction: boolean): Name {
    if (this.#take(/^Z/)) {
      const scope = this.encoding();
      this.#need(this.#take(/^E/));
      const local = this.#name(ofFunction);
      this.#take(/^(?:_\d|__\d+_)/);
      return { ...local, text: `${scope}::${local.text}` };
    }
    const nested = this.#take(/^N(K?)/);
    let text = "";
    let isTemplate = false;
    let isStructor = false;
    for (let more = true; more; ) {
      const substituted = text === "" && this.#peek("S") && !this.#peek("St");
      isTemplate = this.#peek("I");
      if (isTemplate) text += this.#templateArgumentList(ofFunction);
      else if (substituted) text = this.#substitution().join();
      else if (this.#peek("T")) text = this.#templateParameter().join();
      else {
        if (this.#take(/^St/)) text = "std";
        isStructor = this.#peek("C") || this.#peek("D");
        text += (text && "::") + this.#unqualifiedName();
        if (ofFunction && this.#depth === 0) this.outermostName = text;
      }
      more = nested ? !this.#take(/^E/) : this.#peek("I") && !isTemplate;
      if (more && !substituted) this.#remember([text]);
    }
    return { text, hasReturnType: isTemplate && !isStructor, qualifiers: nested?.[1] ? " const" : "" };
  }

  #unqualifiedName(): string {
    this.#take(/^L/);
    let name: string;
    if (this.#take(/^C[123]/)) name = this.#lastIdentifier;
    else if (this.#take(/^D[012]/)) name = `~${this.#lastIdentifier}`;
    else if (this.#take(/^cv/)) name = `operator ${this.#type()}`;
    else if (this.#take(/^Ul/)) {
      const parameters = this.#parameters();
      name = `'lambda${this.#need(this.#take(/^E(\d*)_/))[1]}'(${parameters})`;
    } else {
      const operator = this.#lookUp(OPERATORS);
      name = operator ? `operator${operator}` : this.#identifier();
      this.#lastIdentifier = name;
    }
    while (this.#take(/^B/)) name += `[abi:${this.#identifier()}]`;
    return name;
  }

  #identifier(): string {
    const length = Number(this.#need(this.#take(/^\d+/))[0]);
    const name = this.text.slice(this.#at, this.#at + length);
    this.#need(name.length === length || undefined);
    this.#at += length;
    return name.startsWith("_GLOBAL__N") ? "(anonymous namespace)" : name;
  }

  #substitution(): string[] {
    const known = this.#lookUp(ABBREVIATIONS);
    if (known) return [known];
    const index = this.#need(this.#take(/^S([0-9A-Z]*)_/))[1];
    return this.#need(this.#substitutions[index ? Number.parseInt(index, 36) + 1 : 0]);
  }

  #templateParameter(): string[] {
    const index = this.#need(this.#take(/^T(\d*)_/))[1];
    return this.#need(this.#templateArguments[index ? Number(index) + 1 : 0]);
  }

  #templateArgumentList(ofFunction: boolean): string {
    const owner = this.#lastIdentifier;
    const list: string[][] = [];
    this.#at++;
    this.#depth++;
    while (!this.#take(/^E/)) list.push(this.#templateArgument());
    this.#depth--;
    this.#lastIdentifier = owner;
    if (ofFunction) this.#templateArguments = list;
    return `<${list.flat().join(", ")}>`;
  }

  #templateArgument(): string[] {
    if (this.#take(/^J/)) {
      const pack: string[] = [];
      while (!this.#take(/^E/)) pack.push(...this.#templateArgument());
      return pack;
    }
    if (!this.#take(/^L/)) return this.#type();
    const type = this.#type().join();
    const value = this.#need(this.#take(/^(n?\d+)E/)?.[1]).replace("n", "-");
    if (type === "bool") return [value === "0" ? "false" : "true"];
    return [Object.hasOwn(LITERAL_SUFFIXES, type) ? value + LITERAL_SUFFIXES[type] : `(${type})${value}`];
  }

  /** Returns one type, or all those of a pack. */
  #type(): string[] {
    const builtin = this.#lookUp(BUILTIN_TYPES);
    if (builtin) return [builtin];
    if (this.#take(/^Dp/)) return this.#remember(this.#type());
    const suffix = this.#typeSuffix();
    if (suffix)
      return this.#remember(this.#type().map((type) => (type + suffix).replace(/&&&&?$/, (refs) => refs.slice(2))));
    if (this.#take(/^u/)) return this.#remember([this.#identifier()]);
    const substituted = this.#peek("S") && !this.#peek("St");
    if (!substituted && !this.#peek("T")) return this.#remember([this.#name(false).text]);
    const base = substituted ? this.#substitution() : this.#remember(this.#templateParameter());
    return this.#peek("I") ? this.#remember([base.join() + this.#templateArgumentList(false)]) : base;
  }

  /** Reads what wraps the type that follows. A run of qualifiers is one wrapper. */
  #typeSuffix(): string | undefined {
    const pointer = this.#lookUp({ P: "*", R: "&", O: "&&" });
    if (pointer) return pointer;
    const vector = this.#take(/^Dv(\d+)_/);
    if (vector) return ` vector[${vector[1]}]`;
    let qualifiers = "";
    while (this.#take(/^U(?=\d)/)) qualifiers = ` ${this.#identifier()}${qualifiers}`;
    const [, restrict, volatile, constant] = this.#need(this.#take(/^(r?)(V?)(K?)/));
    const words = [constant && " const", volatile && " volatile", restrict && " restrict", qualifiers];
    return words.join("") || undefined;
  }
}
