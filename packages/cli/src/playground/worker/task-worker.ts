import { serveTasks } from "@adm/core/web-workers";

serveTasks({
  "@adm/simulate": () => import("@adm/simulate"),
  "@adm/simulate/tasks": () => import("@adm/simulate/tasks"),
  "@adm/matching": () => import("@adm/matching"),
  "@adm/regression": () => import("@adm/regression"),
});
