// A slider for each weight of the rule, such as the 0.6 in `0.6 * gpa`.
import { element } from "./view";

const WEIGHT = /(?<![\w."])(\d+(?:\.\d+)?)(?=\s*\*\s*(\([^()]*\)|[\w.]+))/g;

function withWeight(rule: string, position: number, value: string): string {
  let seen = 0;
  return rule.replace(WEIGHT, (weight) => (seen++ === position ? value : weight));
}

/** Sliders that write to the rule's field as they move. */
export function weightSliders(field: HTMLTextAreaElement): HTMLElement[] {
  return [...field.value.matchAll(WEIGHT)].flatMap(([, weight, term], position) => {
    const most = Number(weight) <= 1 ? 1 : 10 ** Math.ceil(Math.log10(Number(weight) * 1.5));
    const id = `weight-${position}`;
    const slider = element("input", {
      id,
      type: "range",
      min: "0",
      max: String(most),
      step: String(most / 100),
      value: weight,
    });
    slider.addEventListener(
      "input",
      () => (field.value = withWeight(field.value, position, slider.value)),
    );
    return [element("label", { htmlFor: id }, `Weight of ${term}`), slider];
  });
}
