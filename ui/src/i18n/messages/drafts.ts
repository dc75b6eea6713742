export const en = {
  restored: "Kept from what you typed earlier ({{when}}).",
  discard: "Discard it",
  waiting: "What you were typing is kept. Open it again to go on:",
  hide: "Hide",
  overtaken:
    "Someone else changed this record after you began. Nothing of yours is saved or lost: read what it says now, and choose.",
  now: "What it says now",
  gone: "It is no longer on file, or cannot be read.",
  discardMine: "Discard my changes",
  keepMine: "Keep mine, to save over it",
  safeToResend: "You can send it again: it will be saved only once.",
  bundle: "Edits to the rules",
  sandbox: "Your sandbox",
};

export const ptBR: typeof en = {
  restored: "Mantido do que você digitou antes ({{when}}).",
  discard: "Descartar",
  waiting: "O que você digitava foi mantido. Abra de novo para continuar:",
  hide: "Ocultar",
  overtaken:
    "Outra pessoa alterou este registro depois que você começou. Nada seu foi salvo nem perdido: leia como ele está agora e escolha.",
  now: "Como está agora",
  gone: "Ele não consta mais, ou não pode ser lido.",
  discardMine: "Descartar minhas alterações",
  keepMine: "Manter as minhas, para salvar por cima",
  safeToResend: "Você pode enviar de novo: será salvo uma só vez.",
  bundle: "Alterações nas regras",
  sandbox: "Sua bancada",
};
