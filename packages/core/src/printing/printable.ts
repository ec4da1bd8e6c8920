const INSPECT = /* @__PURE__ */ Symbol.for("nodejs.util.inspect.custom");

/** The base of results: `console.log` shows what `toString` returns. */
export abstract class Printable {
  constructor() {
    Object.defineProperty(this, INSPECT, { value: () => this.toString() });
  }

  /** The result as readable text. */
  abstract toString(): string;
}
