import type { Step } from "../scenario";
import type { OpenSandbox } from "./useSandbox";

/** What every dialog that adds a step is given. */
export interface StepFormProps {
  sandbox: OpenSandbox;
  onAdd: (step: Step) => void;
  onClose: () => void;
}
