export const en = {
  about:
    "For a person's requests under the LGPD. All that is held on someone is exported from their page, under People.",
  erase: {
    offer: "Erase a person…",
    title: "Erase a person",
    forGood: "This cannot be undone.",
    consequence:
      "Their name, CPF, exams and absences become unreadable for good. Their number stays, as do signers' names and signed reasons.",
    limits:
      "It takes an approver as well, and is refused while a permit of theirs is within its five years.",
    numberHint:
      "Exactly as in your list of people, or EMPLOYER/number for a contractor. Have the approver check it: no name is shown here.",
    action: "Erase for good",
  },
};

export const ptBR: typeof en = {
  about:
    "Para os pedidos de titulares segundo a LGPD. Tudo o que há sobre alguém é exportado na sua página, em Pessoas.",
  erase: {
    offer: "Eliminar dados…",
    title: "Eliminar os dados de uma pessoa",
    forGood: "Isto não pode ser desfeito.",
    consequence:
      "Nome, CPF, exames e afastamentos ficam ilegíveis para sempre. A matrícula permanece, assim como os nomes de quem assinou e os motivos assinados.",
    limits:
      "É preciso também alguém que aprove. O pedido é recusado enquanto uma permissão da pessoa estiver dentro dos cinco anos de guarda.",
    numberHint:
      "Igual à da sua lista de pessoas, ou EMPRESA/matrícula para terceiros. Peça que quem aprova a confira: nenhum nome é mostrado aqui.",
    action: "Eliminar para sempre",
  },
};
