import type { VNode } from "preact";
import { ApplicantPanel } from "./applicant-panel";
import { DownloadPanel } from "./download-panel";
import { PolicyPanel } from "./policy-panel";
import { ResultBar, ResultPanel } from "./result-panel";
import { RoundPanel } from "./round-panel";
import { StudyPanel } from "./study-panel";

/** The manual's site has the playground in a folder of this name; `adm open` serves it alone. */
const ON_SITE = location.pathname.includes("/playground/");

export function App(): VNode {
  return (
    <>
      <header>
        <h1>Change the rule, and see who gets in</h1>
        <p>
          Everything runs in this browser: your files are sent nowhere.{" "}
          {ON_SITE && <a href="../index.html">Read the manual</a>}
        </p>
      </header>
      <main>
        <RoundPanel />
        <div class="pair">
          <div>
            <PolicyPanel />
            <StudyPanel />
            <ResultBar />
          </div>
          <ResultPanel />
        </div>
        <div class="pair">
          <DownloadPanel />
          <ApplicantPanel />
        </div>
      </main>
    </>
  );
}
