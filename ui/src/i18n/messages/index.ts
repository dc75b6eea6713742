import * as agents from "./agents";
import * as alarms from "./alarms";
import * as answer from "./answer";
import * as ask from "./ask";
import * as checks from "./checks";
import * as common from "./common";
import * as connections from "./connections";
import * as entry from "./entry";
import * as execution from "./execution";
import * as inbox from "./inbox";
import * as intervention from "./intervention";
import * as mail from "./mail";
import * as settings from "./settings";
import * as shell from "./shell";
import * as signing from "./signing";
import * as trace from "./trace";

export const en = {
  agents: agents.en,
  alarms: alarms.en,
  answer: answer.en,
  ask: ask.en,
  checks: checks.en,
  common: common.en,
  connections: connections.en,
  entry: entry.en,
  execution: execution.en,
  inbox: inbox.en,
  intervention: intervention.en,
  mail: mail.en,
  settings: settings.en,
  shell: shell.en,
  signing: signing.en,
  trace: trace.en,
};

export const ptBR: typeof en = {
  agents: agents.ptBR,
  alarms: alarms.ptBR,
  answer: answer.ptBR,
  ask: ask.ptBR,
  checks: checks.ptBR,
  common: common.ptBR,
  connections: connections.ptBR,
  entry: entry.ptBR,
  execution: execution.ptBR,
  inbox: inbox.ptBR,
  intervention: intervention.ptBR,
  mail: mail.ptBR,
  settings: settings.ptBR,
  shell: shell.ptBR,
  signing: signing.ptBR,
  trace: trace.ptBR,
};
