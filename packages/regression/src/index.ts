export { growTree, type GrowTreeOptions } from "./trees/grow-tree";
export { leavesOf, type Tree, treeSchema } from "./trees/tree";
