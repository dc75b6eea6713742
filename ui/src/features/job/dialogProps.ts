import type { Job } from "@/records/job/useJob";

export interface JobDialogProps {
  job: Job;
  onClose: () => void;
}
