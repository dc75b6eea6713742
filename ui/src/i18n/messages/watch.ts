export const en = {
  place: {
    banner: "Alerts not acknowledged",
    inbox: "Alerts on open permits",
    permit: "Alerts on this permit",
  },
  now: {
    label: "How it stands now",
    at: "as of {{time}}",
    stale: "How it stands now is not known",
    lastClear: "last seen clear at {{time}}",
  },
  stopped: {
    title: "Work must stop",
    these: "Suspended because of this: {{permits}}. Stop the work there now.",
    advice:
      "Your change is saved. Tell the crew to stop: Aval does not. Work goes on only after a new check and new signatures.",
    open: "Open {{permit}}",
  },
  suspend: "Suspend {{permit}}…",
  acknowledge: "Acknowledge",
  acknowledged: "acknowledged by {{name}}",
  cleared: "cause gone since {{when}}",
  more_one: "{{count}} more alert in the inbox",
  more_other: "{{count}} more alerts in the inbox",
};

export const ptBR: typeof en = {
  place: {
    banner: "Alertas sem ciência",
    inbox: "Alertas de permissões abertas",
    permit: "Alertas desta permissão",
  },
  now: {
    label: "Situação agora",
    at: "às {{time}}",
    stale: "Não se sabe a situação agora",
    lastClear: "vista em ordem pela última vez às {{time}}",
  },
  stopped: {
    title: "O trabalho deve parar",
    these: "Suspensão por causa disto: {{permits}}. Pare o trabalho agora.",
    advice:
      "Sua alteração foi salva. Avise a equipe para parar: o Aval não avisa. O trabalho só continua após nova verificação e novas assinaturas.",
    open: "Abrir {{permit}}",
  },
  suspend: "Suspender {{permit}}…",
  acknowledge: "Dar ciência",
  acknowledged: "ciência de {{name}}",
  cleared: "causa cessou: {{when}}",
  more_one: "Mais {{count}} alerta na entrada",
  more_other: "Mais {{count}} alertas na entrada",
};
