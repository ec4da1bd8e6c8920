/** Gives each distinct label the next free code. */
export class Dictionary {
  readonly labels: string[] = [];
  /** Made when first needed. While labels come in ascending order, as ids mostly do, each is known to be new. */
  private codes: Map<string, number> | undefined = undefined;
  private last = -1;

  code(label: string): number {
    const { labels } = this;
    const previous = this.last < 0 ? undefined : labels[this.last];
    if (label === previous) return this.last;
    if (this.codes === undefined) {
      const ascends =
        previous === undefined ||
        (label.length === previous.length ? label > previous : label.length > previous.length);
      if (ascends) {
        this.last = labels.push(label) - 1;
        return this.last;
      }
      this.codes = new Map(labels.map((each, code) => [each, code]));
    }
    let code = this.codes.get(label);
    if (code === undefined) {
      code = labels.push(label) - 1;
      this.codes.set(label, code);
    }
    this.last = code;
    return code;
  }
}
