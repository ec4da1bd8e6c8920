import type { ComponentChildren, VNode } from "preact";
import { faultAt } from "../state/faults";

/** The attributes that tie a control to its label and to the message of any fault in it. */
export function controlProps(path: string, fault = faultAt.value.get(path)): object {
  return { id: path, "aria-invalid": !!fault, "aria-describedby": fault && `${path}-fault` };
}

/** The message of the fault at a path, if there is one. */
export function FaultNote({
  path,
  fault = faultAt.value.get(path),
}: {
  path: string;
  fault?: string;
}): VNode | null {
  if (!fault) return null;
  return (
    <p id={`${path}-fault`} class="fault" role="alert">
      {fault}
    </p>
  );
}

/** A control under its label, with the message of any fault in it. */
export function FieldFrame(props: {
  path: string;
  label: string;
  fault?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <div class="field">
      <label for={props.path}>{props.label}</label>
      {props.children}
      <FaultNote path={props.path} fault={props.fault} />
    </div>
  );
}
