import type { VNode } from "preact";
import { FaultNote } from "../forms/field-frame";
import { ObjectForm } from "../forms/object-form";
import { STUDY_FIELDS } from "../forms/policy-fields";
import { withKey } from "../json";
import { draft, edit } from "../state/draft";
import { noteEdit, STUDY_SCOPE } from "../state/faults";
import { round } from "../state/round";
import { Panel } from "./parts";

const GROUPS_PATH = `${STUDY_SCOPE}.groups`;

/** A grouping is a column, or an array of columns that are crossed. */
function labelOf(grouping: unknown): string {
  return [grouping].flat().join(" × ");
}

function GroupPicker({ chosen }: { chosen: readonly unknown[] }): VNode {
  const columns = chosen.filter((each) => typeof each === "string");
  const crossing = columns.length > 1 ? [columns.slice(0, 2)] : [];
  const all = [...(round.value?.groupings ?? []), ...chosen, ...crossing];
  const offered = new Map(all.map((each) => [labelOf(each), each]));
  const toggle = (label: string, checked: boolean): void => {
    const groups = checked
      ? [...chosen, offered.get(label)]
      : chosen.filter((each) => labelOf(each) !== label);
    noteEdit(GROUPS_PATH);
    edit({ study: withKey(draft.value.study, "groups", groups) });
  };
  return (
    <fieldset id="groups" class="checks">
      <legend>Give figures by</legend>
      {offered.size === 0 && (
        <p class="hint">Groups need a table of applicants, with a column such as gender.</p>
      )}
      {[...offered.keys()].map((label) => (
        <label key={label}>
          <input
            type="checkbox"
            value={label}
            checked={chosen.some((each) => labelOf(each) === label)}
            onChange={(event) => toggle(label, event.currentTarget.checked)}
          />
          {label}
        </label>
      ))}
      <FaultNote path={GROUPS_PATH} />
    </fieldset>
  );
}

export function StudyPanel(): VNode {
  const { study } = draft.value;
  const groups = study.groups ?? round.value?.usualGroups ?? [];
  return (
    <Panel id="options" title="3. Groups and options">
      <FaultNote path={STUDY_SCOPE} />
      {Array.isArray(groups) && <GroupPicker chosen={groups} />}
      <ObjectForm
        fields={STUDY_FIELDS}
        path={STUDY_SCOPE}
        value={study}
        elsewhere={Array.isArray(groups) ? ["groups"] : []}
        onChange={(next) => edit({ study: next })}
      />
    </Panel>
  );
}
