// Pieces that every panel uses. Text only ever goes into the page as text.
import type { Cell } from "@adm/core";
import type { ComponentChildren, VNode } from "preact";

export function text(cell: Cell | undefined): string {
  return typeof cell === "number" ? cell.toLocaleString("en-US") : (cell ?? "–");
}

export function percent(share: Cell): string {
  return share === null ? "–" : `${(100 * Number(share)).toFixed(1)}%`;
}

/** A program by its name and id, or by its id alone. */
export function programLabel({ program, name }: Readonly<Record<string, Cell>>): string {
  return name && name !== program ? `${name} (${program})` : String(program);
}

export function Panel({
  id,
  title,
  children,
}: {
  id: string;
  title: string;
  children: ComponentChildren;
}): VNode {
  return (
    <section id={id} aria-labelledby={`${id}-heading`}>
      <h2 id={`${id}-heading`}>{title}</h2>
      {children}
    </section>
  );
}

interface GridProps {
  readonly caption: string;
  readonly headers: readonly string[];
  /** The first cell of each row is its heading. */
  readonly rows: readonly (readonly ComponentChildren[])[];
  /** Aligns every column for reading, not for comparing numbers. */
  readonly words?: boolean;
}

/** A table that scrolls sideways where the screen is too narrow for it. */
export function Grid({ caption, headers, rows, words }: GridProps): VNode {
  return (
    <div class="scroll" role="group" aria-label={caption} tabIndex={0}>
      <table class={words ? "words" : undefined}>
        <caption>{caption}</caption>
        <thead>
          <tr>
            {headers.map((header) => (
              <th scope="col">{header}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([first, ...rest]) => (
            <tr>
              <th scope="row">{first}</th>
              {rest.map((cell) => (
                <td>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
