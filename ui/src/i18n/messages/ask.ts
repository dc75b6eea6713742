export const en = {
  label: "Ask, or go to a permit",
  labelToOpen: "Go to a permit",
  unlisted: "Not in the inbox. Open it to check it.",
  ask: "Ask:",
  answer: "Answer:",
  answerHere: "Type your answer",
  judging: "Judging each person…",
  examples: "Type a permit's number, or ask",
};

export const ptBR: typeof en = {
  label: "Pergunte ou abra uma permissão",
  labelToOpen: "Abrir uma permissão",
  unlisted: "Fora da lista. Abra para verificar.",
  ask: "Perguntar:",
  answer: "Responder:",
  answerHere: "Digite sua resposta",
  judging: "Avaliando cada pessoa…",
  examples: "Digite o número da permissão ou pergunte",
};
