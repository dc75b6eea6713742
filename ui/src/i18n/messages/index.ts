import * as checks from "./checks";
import * as common from "./common";
import * as entry from "./entry";
import * as execution from "./execution";
import * as inbox from "./inbox";
import * as shell from "./shell";
import * as signing from "./signing";
import * as trace from "./trace";

export const en = {
  checks: checks.en,
  common: common.en,
  entry: entry.en,
  execution: execution.en,
  inbox: inbox.en,
  shell: shell.en,
  signing: signing.en,
  trace: trace.en,
};

export const ptBR: typeof en = {
  checks: checks.ptBR,
  common: common.ptBR,
  entry: entry.ptBR,
  execution: execution.ptBR,
  inbox: inbox.ptBR,
  shell: shell.ptBR,
  signing: signing.ptBR,
  trace: trace.ptBR,
};
