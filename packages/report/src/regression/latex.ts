import { type Grid, type GridCell, type GridRow, oneLine } from "./grid";

const TEXT: Readonly<Record<string, string>> = {
  "\\": "\\textbackslash{}",
  "^": "\\textasciicircum{}",
  "~": "\\textasciitilde{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "²": "\\textsuperscript{2}",
  // After a row's `\\`, a bare bracket or star would be read as its argument.
  "[": "{[}",
  "]": "{]}",
  "*": "{*}",
};

/** Each symbol, followed by its command in math mode. */
const MATH =
  /* @__PURE__ */ (() => String.raw`α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta
ι\iota κ\kappa λ\lambda μ\mu ν\nu ξ\xi οo π\pi ρ\rho σ\sigma ς\varsigma τ\tau υ\upsilon φ\varphi ϕ\phi
χ\chi ψ\psi ω\omega ΑA ΒB Γ\Gamma Δ\Delta ΕE ΖZ ΗH Θ\Theta ΙI ΚK Λ\Lambda ΜM ΝN Ξ\Xi ΟO Π\Pi ΡP Σ\Sigma
ΤT Υ\Upsilon Φ\Phi ΧX Ψ\Psi Ω\Omega ≥\geq ≤\leq ≠\neq ≈\approx ≡\equiv ∼\sim −- ∞\infty √\surd ∑\sum
∏\prod ∂\partial ∆\Delta ∈\in ∉\notin ∩\cap ∪\cup ∧\wedge ∨\vee ∗\ast ⋅\cdot ∝\propto →\rightarrow
←\leftarrow ↔\leftrightarrow ↑\uparrow ↓\downarrow ⇒\Rightarrow ′' ℓ\ell ⁰^0 ⁴^4 ⁵^5 ⁶^6 ⁷^7 ⁸^8 ⁹^9
⁺^+ ⁻^- ₀_0 ₁_1 ₂_2 ₃_3 ₄_4 ₅_5 ₆_6 ₇_7 ₈_8 ₉_9`)();

/** Letters that LaTeX has only in the T1 encoding. */
const T1_ONLY = /[«»ÐðÞþĄąĐđĘęĮįŊŋŲų‚„‹›]/u;
/** What pdfTeX reads as it stands: Latin-1, Latin Extended-A but for eight letters, and usual punctuation. */
const KNOWN = /(?![ĦħĸĿŀŉŦŧ])[ -~\xa0-žȘ-ț‐-―‘’“”†‡•…‰€№™]/u;

function characterIn(character: string, math: ReadonlyMap<string, string>): string {
  if (Object.hasOwn(TEXT, character)) return TEXT[character];
  if (/[&%$#_{}]/.test(character)) return `\\${character}`;
  if (math.has(character)) return `$${math.get(character)}$`;
  if (T1_ONLY.test(character)) return `{\\fontencoding{T1}\\selectfont ${character}}`;
  if (KNOWN.test(character)) return character;
  // XeTeX and LuaTeX, which define \Umathchar, set any script. pdfTeX shows the code point.
  const code = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
  return `\\ifdefined\\Umathchar ${character}\\else{[}U+${code}{]}\\fi{}`;
}

export function asLatex({ title, header, sections, notes }: Grid): string {
  const math = new Map(MATH.split(/\s/).map((entry) => [entry[0], entry.slice(1)]));
  const escape = (text: string): string =>
    Array.from(oneLine(text).normalize(), (character) => characterIn(character, math))
      .join("")
      .replace(/(?<=^|[(} ])-(?=\d)/g, "$$-$$");
  const cell = ({ text, stars }: GridCell): string =>
    escape(text) + (stars ? `\\rlap{$^{${"*".repeat(stars)}}$}` : "");
  const rows = (section: readonly GridRow[]): string =>
    section.map((row) => `${row.map(cell).join(" & ")} \\\\`).join("\n");
  return [
    "\\begin{table}[htbp]",
    "\\centering",
    ...(title ? [`\\caption{${escape(title)}}`] : []),
    `\\begin{tabular}{l${"c".repeat(header.length - 1)}}`,
    "\\toprule",
    [[header], ...sections].map(rows).join("\n\\midrule\n"),
    "\\bottomrule",
    "\\end{tabular}",
    ...notes.map((note) => `\\par{\\footnotesize ${escape(note)}}`),
    "\\end{table}",
  ].join("\n");
}
