/** The style sheet of every page: light and dark screens, phones, and paper. */
export const STYLE = `
:root{color-scheme:light dark;--paper:#fff;--ink:#1c2430;--soft:#535d6b;--line:#d9dee5;--accent:#0072b2;--worse:#d55e00;--gray:#7d8692;--link:#005a8c;--warning:#fff4dc}
@media screen and (prefers-color-scheme:dark){:root{--paper:#14181e;--ink:#e7ebf0;--soft:#a5afbc;--line:#333c48;--accent:#56b4e9;--worse:#f59a4a;--gray:#8f99a6;--link:#7cc6f0;--warning:#3a2f14}}
*{box-sizing:border-box}
body{margin:0;background:var(--paper);color:var(--ink);font:16px/1.55 system-ui,sans-serif}
main{max-width:58rem;margin:0 auto;padding:2rem 1rem 4rem;overflow-wrap:break-word}
h1{font-size:clamp(1.5rem,5vw,2.1rem);line-height:1.2;margin:0 0 .4rem}
h2{font-size:1.3rem;margin:2.4rem 0 .8rem;padding-top:.9rem;border-top:2px solid var(--ink)}
h3{font-size:1.05rem;margin:1.8rem 0 .3rem}
h4{font-size:.95rem;margin:1.3rem 0 .2rem}
p,ul{max-width:46rem;margin:.6rem 0}
ul{padding-inline-start:1.2rem}
.note,figcaption span{color:var(--soft);font-size:.875em}
.stamp{position:sticky;top:0;z-index:2;max-width:none;margin:0;padding:.3rem 1rem;background:#a01212;color:#fff;font-weight:700;text-align:center}
.warning{max-width:none;padding:.5rem .8rem;background:var(--warning);border-inline-start:4px solid #e69f00}
.finding{margin:1rem 0;padding-block:.1rem;padding-inline-start:.9rem;border-inline-start:4px solid var(--accent)}
.finding>p{max-width:none;margin:0;font-size:1.05rem;font-weight:700}
.finding ul{max-width:none;margin:.2rem 0 0}
small{color:var(--soft);font-size:.9em}
td small,th small{display:block}
.figures{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(20rem,100%),1fr));gap:1.8rem 2.4rem}
figure{margin:0;min-width:0}
figure>svg{width:100%}
figcaption{margin-bottom:.4rem;line-height:1.35}
figcaption span{display:block}
.rows{margin:1.4rem 0}
.row{display:grid;grid-template-columns:minmax(0,3fr) minmax(0,5fr) minmax(0,2.4fr);grid-template-areas:"label track value";column-gap:1.1rem;align-items:center;font-size:.8125rem;line-height:1.25}
.row .label{grid-area:label;padding:.15rem 0;overflow-wrap:anywhere}
.row .value{grid-area:value;color:var(--soft);font-variant-numeric:tabular-nums}
.row .value span{white-space:nowrap}
.row svg{grid-area:track;width:100%;height:1.5rem;overflow:visible;direction:ltr}
.row:not(.axis){border-bottom:1px dotted var(--line)}
.row:not(.axis) svg{background:linear-gradient(90deg,var(--line) 1px,#0000 0) 0 0/var(--tick) 100%;box-shadow:1px 0 var(--line)}
.axis text{fill:var(--soft);font-size:.75rem;text-anchor:middle}
.first{color:var(--accent)}.second{color:var(--worse)}.gray{color:var(--gray)}
.row small{white-space:nowrap}.row rect,.row circle{fill:currentColor}.row .unsure{fill-opacity:.3}.row .range{opacity:.4}
.row line{stroke:var(--ink);stroke-width:1.2}
.key{margin:.2rem 0 .4rem;font-size:.8125rem}
.key>span{display:inline-block;margin-inline-end:1rem}
.key i{display:inline-block;width:.75em;height:.75em;margin-inline-end:.35em;background:currentColor}
.scroll{overflow-x:auto;background:linear-gradient(var(--paper),var(--paper)) right/2rem 100% no-repeat local,linear-gradient(90deg,#8880,#8887) right/1rem 100% no-repeat}
table{border-collapse:separate;border-spacing:0;width:100%;font-size:.875rem;font-variant-numeric:tabular-nums}
th,td{padding:.3rem .5rem;border-bottom:1px solid var(--line);text-align:end;vertical-align:top}
td span{white-space:nowrap}
thead th{vertical-align:bottom;border-bottom:1px solid var(--ink)}
tr>th:first-child{position:sticky;inset-inline-start:0;min-width:8rem;background:var(--paper);overflow-wrap:anywhere}
tbody th{font-weight:400}
.words{text-align:start}td dl{margin:0;font-size:1em}
td.words{min-width:7rem;overflow-wrap:anywhere}
details{margin:.35rem 0}
details>details,details>div>details{margin-inline-start:.8rem}
summary{cursor:pointer;color:var(--link);font-size:.9375rem}
.paper{display:none}
dl{display:grid;grid-template-columns:fit-content(35%) minmax(0,1fr);gap:.15rem 1rem;margin:.4rem 0;font-size:.875em}
dt{color:var(--soft)}dd{margin:0}
@media screen and (max-width:36rem){
table{font-size:.75rem}th,td{padding:.25rem .2rem}tr>th:first-child{overflow-wrap:break-word;min-width:5.5rem;max-width:9rem;border-inline-end:1px solid var(--line)}
.row{grid-template-columns:minmax(0,1fr) fit-content(50%);grid-template-areas:"label value" "track track";column-gap:.6rem;padding-top:.2rem}
.row .value{text-align:end}.row svg{width:calc(100% - 1.6rem);margin:0 .8rem}.row:not(.axis) svg{height:1.2rem}
}
@page{margin:16mm}
@media print{
body{font-size:10pt;print-color-adjust:exact}main{max-width:none;padding:0}.stamp{position:static;margin-bottom:1rem}
.figures{grid-template-columns:1fr 1fr;gap:1rem}.scroll{overflow:visible;background:none}.finding>p{font-size:10.5pt}
table,.row,.key{font-size:8pt}.row svg{height:1.2rem}th,td{padding:.15rem .3rem}tr>th:first-child{position:static;min-width:5rem}td.words{min-width:4rem}
h2,h3,h4,h3+.note,h4+.note,figcaption,.key,.short>summary{break-after:avoid}figure:not(.long),tr,.row,.finding,dl{break-inside:avoid}
summary{font-size:9pt}.short::details-content{content-visibility:visible}.short>summary{list-style:none;color:var(--ink);font-weight:700}details:not([open])>summary>.paper{display:inline}
}`;
