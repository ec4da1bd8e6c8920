export { figure, Figure, type FigureSpec, PALETTE } from "./figure";
export { type Content, escapeHtml, html, Markup } from "./html";
export { figureGrid, page } from "./page";
