import { render } from "preact";
import { keepDraft } from "./state/draft";
import { followEdits } from "./state/results";
import { addFiles, restoreRound } from "./state/round";
import { App } from "./views/app";

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  void addFiles([...(event.dataTransfer?.files ?? [])]);
});
render(<App />, document.body);
keepDraft();
followEdits();
void restoreRound();
