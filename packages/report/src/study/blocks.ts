// The building blocks of the page: columns, cells and folds.
import type { Count } from "@adm/core";
import type { Amount } from "@adm/core/authoring";
import type { CatalogKey } from "../catalog/english";
import { type Content, html } from "../figure/html";
import type { TableColumn } from "../figure/table";
import type { View } from "./view";

/** A fold with more rows than this stays closed in print, and says so. */
const MOST_PRINTED = 120;

/** A column headed by an entry of the catalog. */
export function column<Row>(
  { voice }: View,
  key: CatalogKey,
  cell: (row: Row) => Content,
  words = false,
): TableColumn<Row> {
  return { heading: voice.say(key), cell, words };
}

/** Content that opens on a click; nothing if it is empty. On paper it is open if it is short and `printed`. */
export function fold({ voice }: View, summary: string, content: Content, printed = true): Content {
  const body = html`${content}`;
  if (body.text === "") return false;
  const isShort =
    printed &&
    body.text.split(/<tr>|<div class="row">|<dt>/, MOST_PRINTED + 2).length <= MOST_PRINTED + 1;
  const remark = !isShort && html` <span class="paper">${voice.say("onScreenOnly")}</span>`;
  return html`<details class="${isShort ? "short" : "long"}"><summary>${summary}${remark}</summary>${body}</details>`;
}

/** A count above its share of a whole. */
export function countCell(view: View, part: Count | undefined, whole: Count): Content {
  if (part === undefined) return undefined;
  const share = !(part === 0 && view.margin > 0) && view.share(part, whole);
  return html`${view.voice.count(view.within(part, whole))}${share && html` <small>${view.voice.withMargin(share, "share")}</small>`}`;
}

/** A mean or an index with its margin. */
export function numberCell({ voice }: View, amount: Amount | undefined): Content {
  return amount && voice.withMargin(amount, "number");
}
