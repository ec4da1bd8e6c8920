/**
 * What it takes to save a tree of `growTree` inside a model of your own.
 *
 * @module
 */
export { treeSchema } from "./tree";
