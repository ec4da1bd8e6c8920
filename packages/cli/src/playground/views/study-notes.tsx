import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { session } from "../state/session";
import type { PolicyFigures } from "../worker/comparison";

/** For more applicants, working out the notes would hold up the next edit, so they start folded. */
const MOST_UNASKED = 50_000;

/** What a reader must know to read the figures rightly. */
export function StudyNotes({ figures }: { figures: readonly PolicyFigures[] }): VNode {
  const [toggled, setToggled] = useState<boolean>();
  const [found, setFound] = useState<{ figures: unknown; notes: string[] }>();
  const open = toggled ?? Number(figures[0].everyone.applicants) <= MOST_UNASKED;
  useEffect(() => {
    // It fails only where a later edit has replaced these figures.
    if (open)
      session.notes().then(
        (notes) => setFound({ figures, notes }),
        () => {},
      );
  }, [figures, open]);
  const notes = found?.figures === figures ? found.notes : ["…"];
  return (
    <details
      id="notes"
      open={open}
      onToggle={({ currentTarget }) => currentTarget.open !== open && setToggled(!open)}
    >
      <summary>Notes on these figures</summary>
      {(notes.length > 0 ? notes : ["There are none."]).map((note) => (
        <p class="hint">{note}</p>
      ))}
    </details>
  );
}
