export const en = {
  takeOver: {
    offer: "Take over…",
    title: "Take over this task?",
    consequence: "The agent stops. Your verdict ends the task, and is recorded under your name.",
    verdict: "Your verdict",
    releasesNothing:
      "A person's pass has no evidence behind it, so it releases nothing. A release takes a new check that reads the records.",
    action: "Take over",
  },
  revoke: {
    offer: "Revoke…",
    title: "Revoke the delegation to {{agent}}?",
    consequence:
      "This task and all its subtasks lose their access at once, and stop. What they had yet to check does not pass.",
    action: "Revoke",
  },
};

export const ptBR: typeof en = {
  takeOver: {
    offer: "Assumir…",
    title: "Assumir esta tarefa?",
    consequence: "O agente para. Seu parecer encerra a tarefa e fica registrado em seu nome.",
    verdict: "Seu parecer",
    releasesNothing:
      "O “Atende” de uma pessoa não tem evidência, por isso não libera nada. Para liberar, é preciso uma nova verificação que leia os registros.",
    action: "Assumir",
  },
  revoke: {
    offer: "Revogar…",
    title: "Revogar a delegação a {{agent}}?",
    consequence:
      "Esta tarefa e todas as suas subtarefas perdem o acesso na hora e param. O que faltava verificar não conta como atendido.",
    action: "Revogar",
  },
};
