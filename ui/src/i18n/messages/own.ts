export const en = {
  title: "Your permits",
  noneAsked: "You have not asked for a permit yet.",
  noneCrewed: "You are on the crew of no permit.",
  requested: "A safety officer checks it next. You are told when it is released or refused.",
  section: {
    ALERTS: "Stopped",
    NEEDS_YOU: "Needs you",
    WAITING: "Released",
    BLOCKED: "Blocked",
    NOT_CHECKED: "Requested",
    RECENT: "Recent",
  },
  precheck: {
    title: "What would block it",
    PASS: "Nothing that can be known ahead.",
    FAIL: "It would be blocked as it stands.",
    UNKNOWN: "Something is missing, which would block it.",
    due: "Still to do before release",
    caveat: "This releases nothing. Work starts only once the permit is released.",
  },
  sent: {
    title: "To confirm",
    own: "Sent for confirmation",
    count_one: "{{count}} record from a contractor is to be confirmed.",
    count_other: "{{count}} records from contractors are to be confirmed.",
    review: "Review…",
    about: "None of these counts until you confirm it. Compare each with its document.",
    none: "Nothing is waiting.",
    waiting: "Waiting for an officer",
    declined: "Declined: {{reason}}",
    decline: {
      offer: "Decline…",
      action: "Decline",
      consequence: "The contractor is shown your reason, and can send it again.",
    },
  },
  left: {
    offer: "Has left…",
    action: "Record that they have left",
    consequence:
      "It counts at once, and stops any work that they are on. Only a safety officer can undo it.",
  },
};

export const ptBR: typeof en = {
  title: "Suas permissões",
  noneAsked: "Você ainda não solicitou nenhuma permissão.",
  noneCrewed: "Você não está na equipe de nenhuma permissão.",
  requested: "A segurança vai verificá-la. Você recebe um aviso quando for liberada ou recusada.",
  section: {
    ALERTS: "Paradas",
    NEEDS_YOU: "Precisa de você",
    WAITING: "Liberadas",
    BLOCKED: "Bloqueadas",
    NOT_CHECKED: "Solicitadas",
    RECENT: "Recentes",
  },
  precheck: {
    title: "O que a bloquearia",
    PASS: "Nada que se possa saber de antemão.",
    FAIL: "Como está, seria bloqueada.",
    UNKNOWN: "Falta algo, o que a bloquearia.",
    due: "A fazer antes da liberação",
    caveat: "Isto não libera nada. O trabalho só começa depois da liberação.",
  },
  sent: {
    title: "A confirmar",
    own: "Enviados para confirmação",
    count_one: "{{count}} registro de contratada está a confirmar.",
    count_other: "{{count}} registros de contratadas estão a confirmar.",
    review: "Revisar…",
    about: "Nenhum vale até você confirmar. Compare cada um com o documento.",
    none: "Nada aguardando.",
    waiting: "Aguardando a segurança",
    declined: "Recusado: {{reason}}",
    decline: {
      offer: "Recusar…",
      action: "Recusar",
      consequence: "A contratada vê o seu motivo e pode enviar de novo.",
    },
  },
  left: {
    offer: "Foi desligado…",
    action: "Registrar o desligamento",
    consequence:
      "Vale de imediato e para qualquer trabalho em que a pessoa esteja. Só a segurança pode desfazer.",
  },
};
