import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Paged } from "@/components/Paged";
import { distinctions, type FanOut } from "@/records/executions/fanOut";
import { TaskState, TaskTally, worstFirst } from "@/records/executions/TaskState";

import type { Selecting } from "../selection";

interface Props extends Pick<Selecting, "onSelect"> {
  fanOut: FanOut;
}

export function FanOutDetail({ fanOut: { tasks }, onSelect }: Props): ReactElement {
  const { t } = useTranslation();
  const names = distinctions(tasks);
  return (
    <div className="evidence">
      <div className="row">
        <h3>{t("trace.fanOut", { agent: tasks[0].agentName, total: tasks.length })}</h3>
        <TaskTally tasks={tasks} />
      </div>
      <Paged items={worstFirst(tasks)}>
        {(page) => (
          <ul className="fan-out">
            {page.map((task) => (
              <li key={task.taskId}>
                <Button variant="link" onPress={() => onSelect({ kind: "task", id: task.taskId })}>
                  {names.get(task.taskId) ?? task.agentName}
                </Button>
                <TaskState task={task} />
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </div>
  );
}
