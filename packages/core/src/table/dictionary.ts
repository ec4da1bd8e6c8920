/** Gives each distinct label the next free code. */
export class Dictionary {
  readonly labels: string[] = [];
  private readonly codes = new Map<string, number>();
  private last = -1;

  code(label: string): number {
    if (this.last >= 0 && this.labels[this.last] === label) return this.last;
    let code = this.codes.get(label);
    if (code === undefined) {
      code = this.labels.push(label) - 1;
      this.codes.set(label, code);
    }
    this.last = code;
    return code;
  }
}
