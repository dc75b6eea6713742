export const en = {
  label: "Ask, or go to a permit",
  labelToOpen: "Go to a permit",
  unlisted: "Not in the inbox. Open it to check it.",
  ask: "Ask:",
  answer: "Answer:",
  answerHere: "Type your answer",
  examples: {
    title: "Type a permit's number, or ask",
    permit: "Check whether permit WP-1001 can be released",
    training: "Is EMP-104's NR-35 valid?",
    cleared: "Who is cleared for work at height tomorrow?",
  },
};

export const ptBR: typeof en = {
  label: "Pergunte ou abra uma permissão",
  labelToOpen: "Abrir uma permissão",
  unlisted: "Fora da lista. Abra para verificar.",
  ask: "Perguntar:",
  answer: "Responder:",
  answerHere: "Digite sua resposta",
  examples: {
    title: "Digite o número da permissão ou pergunte",
    permit: "Verifique se a PT WP-1001 pode ser liberada",
    training: "A NR-35 de EMP-104 está válida?",
    cleared: "Quem está apto para trabalho em altura amanhã?",
  },
};
