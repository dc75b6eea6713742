export const en = {
  askedBy: "Asked by {{name}} · {{when}} · An answer releases no permit",
  running: "The agents are looking…",
  none: "This question ended without an answer.",
  nobody: "The answer lists nobody.",
  problems: "What is in the way",
  person: "Person",
  why: "Why",
  find: "Find a person",
  show: "Show",
  noMatch: "Nobody matches.",
  verdict: { ALL: "Everyone", PASS: "Yes", FAIL: "No", UNKNOWN: "Unknown" },
  cancel: {
    offer: "Cancel…",
    title: "Cancel this question?",
    consequence: "The agents stop, and there is no answer. It can be asked again.",
    action: "Cancel the question",
  },
};

export const ptBR: typeof en = {
  askedBy: "Pergunta de {{name}} · {{when}} · Uma resposta não libera nenhuma permissão",
  running: "Os agentes estão consultando…",
  none: "Esta pergunta terminou sem resposta.",
  nobody: "A resposta não lista ninguém.",
  problems: "O que impede a resposta",
  person: "Pessoa",
  why: "Por quê",
  find: "Buscar uma pessoa",
  show: "Mostrar",
  noMatch: "Ninguém corresponde à busca.",
  verdict: { ALL: "Todos", PASS: "Sim", FAIL: "Não", UNKNOWN: "Incerto" },
  cancel: {
    offer: "Cancelar…",
    title: "Cancelar esta pergunta?",
    consequence: "Os agentes param, e não há resposta. A pergunta pode ser feita de novo.",
    action: "Cancelar a pergunta",
  },
};
