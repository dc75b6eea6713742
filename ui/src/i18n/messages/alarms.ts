export const en = {
  unverified_one: "A release is not confirmed.",
  unverified_other: "{{count}} releases are not confirmed.",
  unverifiedAdvice: "Aval cannot tell what stands in the permit system. The work must not start.",
  open: "Open {{permit}}",
  clock: {
    offer: "Record why…",
    title: "Why did the clock fall behind?",
    effect:
      "Make sure that the clock is right now. Your reason goes in the journal under your name, and releases go on.",
    action: "Record and resume releases",
  },
};

export const ptBR: typeof en = {
  unverified_one: "Uma liberação não foi confirmada.",
  unverified_other: "{{count}} liberações não foram confirmadas.",
  unverifiedAdvice:
    "O Aval não sabe o que vale no sistema de permissões. O trabalho não deve começar.",
  open: "Abrir {{permit}}",
  clock: {
    offer: "Registrar o motivo…",
    title: "Por que o relógio atrasou?",
    effect:
      "Confira se o relógio está certo agora. O motivo fica no diário em seu nome, e as liberações são retomadas.",
    action: "Registrar e retomar liberações",
  },
};
