export const en = {
  place: {
    banner: "Alerts not acknowledged",
    inbox: "Alerts on open permits",
    permit: "Alerts on this permit",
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
  suspend: "Suspender {{permit}}…",
  acknowledge: "Dar ciência",
  acknowledged: "ciência de {{name}}",
  cleared: "causa cessou: {{when}}",
  more_one: "Mais {{count}} alerta na entrada",
  more_other: "Mais {{count}} alertas na entrada",
};
