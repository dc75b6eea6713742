import * as accounts from "./accounts";
import * as agents from "./agents";
import * as alarms from "./alarms";
import * as answer from "./answer";
import * as ask from "./ask";
import * as attachments from "./attachments";
import * as backups from "./backups";
import * as board from "./board";
import * as bundles from "./bundles";
import * as checklist from "./checklist";
import * as checks from "./checks";
import * as common from "./common";
import * as compare from "./compare";
import * as connections from "./connections";
import * as drafts from "./drafts";
import * as endSignIns from "./endSignIns";
import * as execution from "./execution";
import * as exports from "./exports";
import * as fieldwork from "./fieldwork";
import * as figures from "./figures";
import * as fix from "./fix";
import * as history from "./history";
import * as imports from "./imports";
import * as inbox from "./inbox";
import * as intervention from "./intervention";
import * as job from "./job";
import * as link from "./link";
import * as mail from "./mail";
import * as muster from "./muster";
import * as notifications from "./notifications";
import * as own from "./own";
import * as people from "./people";
import * as permit from "./permit";
import * as plant from "./plant";
import * as privacy from "./privacy";
import * as records from "./records";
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

const PARTS = {
  accounts,
  agents,
  alarms,
  answer,
  ask,
  attachments,
  backups,
  board,
  bundles,
  checklist,
  checks,
  common,
  compare,
  connections,
  drafts,
  endSignIns,
  execution,
  exports,
  fieldwork,
  figures,
  fix,
  history,
  imports,
  inbox,
  intervention,
  job,
  link,
  mail,
  muster,
  notifications,
  own,
  people,
  permit,
  plant,
  privacy,
  records,
  replay,
  settings,
  sharing,
  shell,
  signIn,
  signing,
  simulator,
  trace,
  verify,
  watch,
};

type Messages = { [Name in keyof typeof PARTS]: (typeof PARTS)[Name]["en"] };

function messagesIn(language: "en" | "ptBR"): Messages {
  const parts = Object.entries(PARTS).map(([name, part]) => [name, part[language]]);
  return Object.fromEntries(parts) as Messages;
}

export const en = messagesIn("en");
export const ptBR = messagesIn("ptBR");
