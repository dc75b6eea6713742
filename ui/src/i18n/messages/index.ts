import * as accounts from "./accounts";
import * as agents from "./agents";
import * as alarms from "./alarms";
import * as answer from "./answer";
import * as ask from "./ask";
import * as backups from "./backups";
import * as board from "./board";
import * as bundles from "./bundles";
import * as checks from "./checks";
import * as common from "./common";
import * as compare from "./compare";
import * as connections from "./connections";
import * as endSignIns from "./endSignIns";
import * as execution from "./execution";
import * as exports from "./exports";
import * as fieldwork from "./fieldwork";
import * as fix from "./fix";
import * as history from "./history";
import * as imports from "./imports";
import * as inbox from "./inbox";
import * as intervention from "./intervention";
import * as link from "./link";
import * as mail from "./mail";
import * as notifications from "./notifications";
import * as people from "./people";
import * as permit from "./permit";
import * as replay from "./replay";
import * as settings from "./settings";
import * as sharing from "./sharing";
import * as shell from "./shell";
import * as signIn from "./signIn";
import * as signing from "./signing";
import * as simulator from "./simulator";
import * as trace from "./trace";
import * as verify from "./verify";
import * as watch from "./watch";

export const en = {
  accounts: accounts.en,
  agents: agents.en,
  alarms: alarms.en,
  answer: answer.en,
  ask: ask.en,
  backups: backups.en,
  board: board.en,
  bundles: bundles.en,
  checks: checks.en,
  common: common.en,
  compare: compare.en,
  connections: connections.en,
  endSignIns: endSignIns.en,
  execution: execution.en,
  exports: exports.en,
  fieldwork: fieldwork.en,
  fix: fix.en,
  history: history.en,
  imports: imports.en,
  inbox: inbox.en,
  intervention: intervention.en,
  link: link.en,
  mail: mail.en,
  notifications: notifications.en,
  people: people.en,
  permit: permit.en,
  replay: replay.en,
  settings: settings.en,
  sharing: sharing.en,
  shell: shell.en,
  signIn: signIn.en,
  signing: signing.en,
  simulator: simulator.en,
  trace: trace.en,
  verify: verify.en,
  watch: watch.en,
};

export const ptBR: typeof en = {
  accounts: accounts.ptBR,
  agents: agents.ptBR,
  alarms: alarms.ptBR,
  answer: answer.ptBR,
  ask: ask.ptBR,
  backups: backups.ptBR,
  board: board.ptBR,
  bundles: bundles.ptBR,
  checks: checks.ptBR,
  common: common.ptBR,
  compare: compare.ptBR,
  connections: connections.ptBR,
  endSignIns: endSignIns.ptBR,
  execution: execution.ptBR,
  exports: exports.ptBR,
  fieldwork: fieldwork.ptBR,
  fix: fix.ptBR,
  history: history.ptBR,
  imports: imports.ptBR,
  inbox: inbox.ptBR,
  intervention: intervention.ptBR,
  link: link.ptBR,
  mail: mail.ptBR,
  notifications: notifications.ptBR,
  people: people.ptBR,
  permit: permit.ptBR,
  replay: replay.ptBR,
  settings: settings.ptBR,
  sharing: sharing.ptBR,
  shell: shell.ptBR,
  signIn: signIn.ptBR,
  signing: signing.ptBR,
  simulator: simulator.ptBR,
  trace: trace.ptBR,
  verify: verify.ptBR,
  watch: watch.ptBR,
};
