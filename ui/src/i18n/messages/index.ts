import * as alarms from "./alarms";
import * as checks from "./checks";
import * as common from "./common";
import * as connections from "./connections";
import * as entry from "./entry";
import * as execution from "./execution";
import * as inbox from "./inbox";
import * as settings from "./settings";
import * as shell from "./shell";
import * as signing from "./signing";
import * as trace from "./trace";

export const en = {
  alarms: alarms.en,
  checks: checks.en,
  common: common.en,
  connections: connections.en,
  entry: entry.en,
  execution: execution.en,
  inbox: inbox.en,
  settings: settings.en,
  shell: shell.en,
  signing: signing.en,
  trace: trace.en,
};

export const ptBR: typeof en = {
  alarms: alarms.ptBR,
  checks: checks.ptBR,
  common: common.ptBR,
  connections: connections.ptBR,
  entry: entry.ptBR,
  execution: execution.ptBR,
  inbox: inbox.ptBR,
  settings: settings.ptBR,
  shell: shell.ptBR,
  signing: signing.ptBR,
  trace: trace.ptBR,
};
