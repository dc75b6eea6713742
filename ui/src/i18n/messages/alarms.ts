export const en = {
  unverified_one: "A release is not confirmed.",
  unverified_other: "{{count}} releases are not confirmed.",
  unverifiedAdvice: "Aval cannot tell what stands in the permit system. The work must not start.",
  open: "Open {{permit}}",
  offer: "Record why…",
  action: "Record and resume releases",
  recordAgain: "What must be recorded again",
  store: {
    title: "Why did the store fail verification?",
    effect:
      "Find out what happened first. Your reason goes in the journal under your name, the query tables are rebuilt, every check that is waiting expires, and releases go on. Whatever the damage may have changed becomes unknown, and blocks until it is recorded again.",
  },
  clock: {
    title: "Why did the clock fall behind?",
    effect:
      "Make sure that the clock is right now. Your reason goes in the journal under your name, and releases go on.",
  },
};

export const ptBR: typeof en = {
  unverified_one: "Uma liberação não foi confirmada.",
  unverified_other: "{{count}} liberações não foram confirmadas.",
  unverifiedAdvice:
    "O Aval não sabe o que vale no sistema de permissões. O trabalho não deve começar.",
  open: "Abrir {{permit}}",
  offer: "Registrar o motivo…",
  action: "Registrar e retomar liberações",
  recordAgain: "O que precisa ser registrado de novo",
  store: {
    title: "Por que os dados não passaram na conferência?",
    effect:
      "Apure primeiro o que houve. O motivo fica no diário em seu nome, as tabelas de consulta são refeitas, toda verificação em espera expira, e as liberações são retomadas. Tudo o que o dano pode ter alterado passa a ser incerto, e bloqueia até ser registrado de novo.",
  },
  clock: {
    title: "Por que o relógio atrasou?",
    effect:
      "Confira se o relógio está certo agora. O motivo fica no diário em seu nome, e as liberações são retomadas.",
  },
};
