export const en = {
  offer: "Sign out everywhere…",
  action: "Sign out everywhere",
  own: {
    title: "Sign out everywhere?",
    consequence:
      "Your sign-in ends on every console, browser and phone, this one too. If someone may know your passphrase, change it instead.",
  },
  other: {
    title: "Sign {{name}} out everywhere?",
    consequence:
      "Their sign-in ends on every console, browser and phone. They can sign in again, and what they have signed stands.",
  },
  done: "{{name}} has been signed out everywhere.",
};

export const ptBR: typeof en = {
  offer: "Encerrar acessos…",
  action: "Encerrar acessos",
  own: {
    title: "Encerrar todos os seus acessos?",
    consequence:
      "Seu acesso termina em todos os consoles, navegadores e celulares, inclusive neste. Se alguém pode saber sua senha, prefira trocá-la.",
  },
  other: {
    title: "Encerrar todos os acessos de {{name}}?",
    consequence:
      "O acesso termina em todos os consoles, navegadores e celulares. A pessoa pode entrar de novo, e o que ela assinou continua valendo.",
  },
  done: "Todos os acessos de {{name}} foram encerrados.",
};
