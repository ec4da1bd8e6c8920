const ENTITIES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

/** Text made safe for an HTML or SVG element or attribute. */
export function escapeHtml(text: string): string {
  return /[&<>"']/.test(text) ? text.replace(/[&<>"']/g, (character) => ENTITIES[character]) : text;
}

/** Markup that is safe as it stands. Only {@link html} and the drawing code make it. */
export class Markup {
  constructor(readonly text: string) {}
}

/** What a template can hold. Nothing is written for `false`, null and undefined. */
export type Content = Markup | string | number | false | null | undefined | readonly Content[];

function write(content: Content): string {
  if (typeof content === "string") return escapeHtml(content);
  if (content instanceof Markup) return content.text;
  if (!Array.isArray(content))
    return content === false || content == null ? "" : escapeHtml(String(content));
  // Unlike `join`, this copies no text, which a long page would do again at each level.
  let text = "";
  for (let i = 0; i < content.length; i++) text += write(content[i] as Content);
  return text;
}

/** A template of markup in which every inserted string is escaped, so that users' text stays text. */
export function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  let text = "";
  for (let i = 0; i < parts.length; i++) {
    const part = parts[i].includes("\n") ? parts[i].replace(/\n\s+/g, "\n") : parts[i];
    text += part + write(contents[i]);
  }
  return new Markup(text);
}
