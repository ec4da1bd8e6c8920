import { type Content, html, Markup } from "./html";

const STYLE = `
:root{color-scheme:light;--ink:#1c2430;--soft:#535d6b;--line:#d9dee5;--accent:#0072b2}
*{box-sizing:border-box}
body{margin:0;background:#fff;color:var(--ink);font:16px/1.55 system-ui,sans-serif}
main{max-width:58rem;margin:0 auto;padding:2rem 1rem 4rem;overflow-wrap:break-word}
h1{font-size:clamp(1.5rem,5vw,2.1rem);line-height:1.2;margin:0 0 .4rem}
h2{font-size:1.3rem;margin:2.4rem 0 .8rem;padding-top:.9rem;border-top:2px solid var(--ink)}
h3{font-size:1rem;margin:1.8rem 0 .3rem}
p,ul{max-width:46rem;margin:.6rem 0}
ul{padding-left:1.2rem}
.note,figcaption span{color:var(--soft);font-size:.875em}
.warning{max-width:none;padding:.5rem .8rem;background:#fff4dc;border-left:4px solid #e69f00}
.finding{max-width:none;margin:1rem 0;padding:.1rem 0 .1rem .9rem;border-left:4px solid var(--accent)}
.finding p{max-width:none;margin:0;font-size:1.08rem;font-weight:700}
.finding ul{max-width:none;margin:.2rem 0 0}
td small{display:block;color:var(--soft);font-size:.9em}
.figures{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(20rem,100%),1fr));gap:1.8rem 2.4rem}
figure{margin:0;min-width:0}
figure>svg{width:100%}
figcaption{margin-bottom:.4rem;line-height:1.35}
figcaption span{display:block}
.scroll{overflow-x:auto;background:linear-gradient(#fff,#fff) right/2rem 100% no-repeat local,linear-gradient(90deg,#fff0,#0003) right/1rem 100% no-repeat}
table{border-collapse:collapse;width:100%;font-size:.875rem;font-variant-numeric:tabular-nums}
th,td{padding:.3rem .5rem;border-bottom:1px solid var(--line);text-align:right;vertical-align:top}
td{white-space:nowrap}
thead th{vertical-align:bottom;border-bottom:1px solid var(--ink)}
tbody th{font-weight:400;min-width:8rem}
.words{text-align:left;white-space:normal}
summary{cursor:pointer;color:#005a8c;font-size:.875rem}
dl{display:grid;grid-template-columns:minmax(5rem,max-content) minmax(0,1fr);gap:.15rem 1rem;margin:.3rem 0;font-size:.875em}
dt{color:var(--soft)}dd{margin:0}
@media (max-width:30rem){table{font-size:.75rem}th,td{padding:.25rem}td{white-space:normal;min-width:3.6rem}tbody th{min-width:5.5rem}}
@page{margin:16mm}
@media print{
body{font-size:10pt;print-color-adjust:exact}main{max-width:none;padding:0}
.figures{grid-template-columns:1fr 1fr;gap:1rem}.scroll{overflow:visible;background:none}
table{font-size:8pt}th,td{padding:.15rem .3rem;white-space:normal}tbody th{min-width:0}
h2,h3,h3+.note{break-after:avoid}figure,tr,.finding,dl{break-inside:avoid}
details:not([open]).short::details-content{content-visibility:visible}.short>summary{display:none}
}`;

/** A whole HTML document that runs no script and loads nothing. */
export function page(title: string, body: Content): string {
  const policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
  const head = html`<meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta http-equiv="Content-Security-Policy" content="${policy}"><title>${title}</title>`;
  return `<!doctype html>\n<html lang="en"><head>${head.text}<style>${STYLE}</style></head><body>${html`<main><h1>${title}</h1>${body}</main>`.text}</body></html>\n`;
}

/** Figures side by side where there is room. */
export function figureGrid(figures: readonly { readonly html: string }[]): Markup {
  return html`<div class="figures">${figures.map((figure) => new Markup(figure.html))}</div>`;
}
