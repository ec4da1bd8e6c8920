import { serveTasks } from "@adm/core/web-workers";

serveTasks({
  "@adm/regression": () => import("@adm/regression"),
  "@adm/regression/tasks": () => import("@adm/regression/tasks"),
});
