import type { VNode } from "preact";
import { FaultNote, FieldFrame } from "../forms/field-frame";
import { ObjectForm } from "../forms/object-form";
import { POLICY_FIELDS } from "../forms/policy-fields";
import { withKey } from "../json";
import {
  draft,
  edit,
  type NamedPolicy,
  replace,
  selected,
  selectedId,
  source,
  startingDraft,
  undo,
  unstored,
} from "../state/draft";
import { forgetCauses, noteEdit, scopeOf } from "../state/faults";
import { outcome } from "../state/results";
import { changeReading, round } from "../state/round";
import { Panel } from "./parts";

function change(policy: NamedPolicy, part: Partial<NamedPolicy>): void {
  edit({
    policies: draft.value.policies.map((each) =>
      each.id === policy.id ? { ...each, ...part } : each,
    ),
  });
}

/** The copy leaves out the description, which its first edit would make untrue. */
function addCopy({ rules }: NamedPolicy): void {
  const { policies } = draft.value;
  const id = Math.max(...policies.map((each) => each.id)) + 1;
  let number = policies.length + 1;
  while (policies.some(({ name }) => name === `policy ${number}`)) number++;
  edit({
    policies: [
      ...policies,
      { id, name: `policy ${number}`, rules: withKey(rules, "description", undefined) },
    ],
  });
  selectedId.value = id;
}

function takeBack(): void {
  if (!undo.value) return;
  forgetCauses();
  replace("You went back.", undo.value.draft);
  void changeReading(draft.value.reading);
}

function PolicyTabs(): VNode {
  const faulty = outcome.value.faults.map(({ policy }) => policy);
  return (
    <div class="tabs" role="group" aria-label="The policy to edit">
      {draft.value.policies.map(({ id, name }, k) => (
        <button
          type="button"
          key={id}
          id={`tab-${id}`}
          aria-pressed={id === selected.value.id}
          onClick={() => {
            selectedId.value = id;
          }}
        >
          {name || "(no name)"}
          {k === 0 && <small> baseline</small>}
          {faulty.includes(name) && <small> ⚠ fault</small>}
        </button>
      ))}
    </div>
  );
}

function PolicyActions({ policy }: { policy: NamedPolicy }): VNode {
  const { policies } = draft.value;
  const others = policies.filter((each) => each !== policy);
  const makeBaseline = (): void => {
    selectedId.value = policy.id;
    edit({ policies: [policy, ...others] });
  };
  const startOver = (): void => {
    forgetCauses();
    replace("You started over.", { ...startingDraft(source.value), reading: draft.value.reading });
  };
  return (
    <p class="actions">
      <button type="button" class="link" id="copy-policy" onClick={() => addCopy(policy)}>
        Add a copy
      </button>
      {policy !== policies[0] && (
        <button type="button" class="link" id="make-baseline" onClick={makeBaseline}>
          Make it the baseline
        </button>
      )}
      {others.length > 0 && (
        <button
          type="button"
          class="link"
          id="delete-policy"
          onClick={() => replace(`You deleted “${policy.name}”.`, { policies: others })}
        >
          Delete it
        </button>
      )}
      <button type="button" class="link" id="start-over" onClick={startOver}>
        Start over
      </button>
    </p>
  );
}

function RuleHelp(): VNode {
  return (
    <details>
      <summary>How to write a rule, and the columns it can read</summary>
      <p class="hint">
        A score is arithmetic on columns: <code>0.6 * gpa + 0.4 * exam</code>. A condition compares
        them: <code>income == "low" and age &lt; 25</code>. Write a name with spaces as{" "}
        <code>applicant["Final grade"]</code>.
      </p>
      {Object.entries(round.value?.columns ?? {}).map(([table, columns]) => (
        <p class="hint">
          <b>{table}:</b> {columns.join(", ")}
        </p>
      ))}
    </details>
  );
}

export function PolicyPanel(): VNode {
  const policy = selected.value;
  const scope = scopeOf(policy);
  const twin = draft.value.policies.some((each) => each !== policy && each.name === policy.name);
  const rename = (name: string): void => {
    noteEdit(`${scope}.name`);
    selectedId.value = policy.id;
    change(policy, { name });
  };
  return (
    <Panel id="policies" title="2. The policies">
      {unstored.value && (
        <p class="fault">
          This browser does not let the page store your rules. Download policies.json before you
          leave.
        </p>
      )}
      {undo.value && (
        <p class="notice" role="status">
          {undo.value.step}{" "}
          <button type="button" class="link" id="undo" onClick={takeBack}>
            Go back to before that
          </button>
        </p>
      )}
      <PolicyTabs />
      <PolicyActions policy={policy} />
      <RuleHelp />
      <div key={policy.id} id="policy">
        <FaultNote path={scope} />
        <FieldFrame
          path={`${scope}.name`}
          label="Name"
          fault={twin ? "Another policy has this name." : undefined}
        >
          <input
            id={`${scope}.name`}
            autocomplete="off"
            value={policy.name}
            onInput={(event) => rename(event.currentTarget.value)}
          />
        </FieldFrame>
        <ObjectForm
          fields={POLICY_FIELDS}
          path={scope}
          value={policy.rules}
          onChange={(rules) => change(policy, { rules })}
        />
      </div>
    </Panel>
  );
}
