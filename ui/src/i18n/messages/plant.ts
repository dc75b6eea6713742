export const en = {
  title: "Plant",
  search: "Tag or name",
  add: "Add…",
  noMatch: "Nothing matches.",
  pick: "Pick one from the list.",
  pickHint: "Type a tag or a name. Picking one fills in its points.",
  addTag: "Add {{tag}} to the plant…",
  addAnother: "Add to the plant…",
  asTyped: "Use {{tag}}, which is not on file",
  alike: "Already on file: {{tags}}. If it is one of those, go back and pick it.",
  fillIn: "Fill in its points",
  onFile: "Equipment on file",
  notOnFile: "Not on file",
  unconfirmed: "Not confirmed",
  confirmedBy: "Confirmed by {{name}}",
  confirm: {
    offer: "Confirm…",
    title: "Confirm {{tag}}",
    action: "Confirm",
    consequence:
      "You state that this is right and leaves nothing out. Permits are checked against it, and any change takes the confirmation away.",
  },
  unlisted: {
    count_one: "Permits name {{count}} piece of equipment that is not on file.",
    count_other: "Permits name {{count}} pieces of equipment that are not on file.",
    offer: "Review…",
    title: "Named on permits, and not on file",
    about:
      "The points are those that permits have listed, so some may be missing. Add each one here, or complete them in a spreadsheet and import it.",
  },
};

export const ptBR: typeof en = {
  title: "Planta",
  search: "Tag ou nome",
  add: "Incluir…",
  noMatch: "Nada corresponde.",
  pick: "Escolha na lista.",
  pickHint: "Digite a tag ou o nome. Ao escolher, os pontos são preenchidos.",
  addTag: "Incluir {{tag}} na planta…",
  addAnother: "Incluir na planta…",
  asTyped: "Usar {{tag}}, que não tem cadastro",
  alike: "Já cadastrados: {{tags}}. Se for um deles, volte e escolha-o.",
  fillIn: "Preencher os pontos",
  onFile: "Cadastro dos equipamentos",
  notOnFile: "Sem cadastro",
  unconfirmed: "Não confirmado",
  confirmedBy: "Confirmado por {{name}}",
  confirm: {
    offer: "Confirmar…",
    title: "Confirmar {{tag}}",
    action: "Confirmar",
    consequence:
      "Você declara que isto está certo e completo. As permissões são verificadas contra este cadastro, e qualquer alteração desfaz a confirmação.",
  },
  unlisted: {
    count_one: "As permissões citam {{count}} equipamento sem cadastro.",
    count_other: "As permissões citam {{count}} equipamentos sem cadastro.",
    offer: "Revisar…",
    title: "Citados em permissões, sem cadastro",
    about:
      "Os pontos são os que as permissões listaram, e pode faltar algum. Inclua um a um aqui, ou complete-os em uma planilha e importe-a.",
  },
};
