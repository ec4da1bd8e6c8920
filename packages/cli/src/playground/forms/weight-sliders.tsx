// A slider for each weight of a rule, such as the 0.6 in `0.6 * gpa`.
import type { VNode } from "preact";
import { useRef } from "preact/hooks";

const WEIGHT = /(?<![\w.,"'])(\d+(?:\.\d+)?)(?=\s*\*\s*(\([^()]*\)|[\w.]+))/g;

function withWeight(rule: string, position: number, value: string): string {
  let seen = 0;
  return rule.replace(WEIGHT, (weight) => (seen++ === position ? value : weight));
}

function Slider(props: {
  term: string;
  weight: number;
  onChange: (weight: string) => void;
}): VNode {
  const { term, weight, onChange } = props;
  // The scale only grows, so that it does not shift under a drag.
  const most = useRef(1);
  if (weight > most.current) most.current = 10 ** Math.ceil(Math.log10(weight * 1.5));
  return (
    <label class="slider">
      Weight of {term}
      <input
        type="range"
        min={0}
        max={most.current}
        step={most.current / 100}
        value={weight}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}

export function WeightSliders({
  rule,
  onChange,
}: {
  rule: string;
  onChange: (rule: string) => void;
}): VNode {
  return (
    <>
      {[...rule.matchAll(WEIGHT)].map(([, weight, term], position) => (
        <Slider
          key={`${position} ${term}`}
          term={term}
          weight={Number(weight)}
          onChange={(value) => onChange(withWeight(rule, position, value))}
        />
      ))}
    </>
  );
}
