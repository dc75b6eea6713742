export const en = {
  yes: "Yes",
  no: "No",
  notStated: "Not stated",
  anotherCourse: "Another course",
  courseName: "Name of the course",
  addTo: "Add to {{list}}",
  offer: "Record {{what}}…",
  new: "Record {{what}}",
  edit: "Correct {{what}}",
  save: "Save {{what}}",
  none: "Nothing is on file.",
  asRecorded: "As recorded. Whether a record still counts is decided when a permit is checked.",
  onFile: "On file: {{record}}",
  dated: "{{what}} of {{day}}",
  undated: "{{what}} with no date",
  unread: "Could not be read: correct it",
  attestedBy: "attested by {{name}}",
  correct: "Correct…",
  correctInstead: "Correct that one",
  keepsEarlier: "The journal keeps the earlier values.",
  supplement: {
    offer: "Complete…",
    title: "Complete {{what}}",
    about:
      "Another system keeps this record. Aval keeps what you add here, and uses it only where that system says nothing.",
  },
  withdraw: {
    offer: "Withdraw…",
    title: "Withdraw: {{record}}",
    action: "Withdraw",
    consequence:
      "It stops counting at once, and an earlier record may count again. The journal keeps it.",
  },
  equipment: {
    tag: "Equipment tag",
    unlisted: "The permit lists no equipment.",
    without: "Nothing is on file for {{tags}}.",
  },
};

export const ptBR: typeof en = {
  yes: "Sim",
  no: "Não",
  notStated: "Não consta",
  anotherCourse: "Outro curso",
  courseName: "Nome do curso",
  addTo: "Incluir em {{list}}",
  offer: "Registrar {{what}}…",
  new: "Registrar {{what}}",
  edit: "Corrigir {{what}}",
  save: "Salvar {{what}}",
  none: "Nada registrado.",
  asRecorded:
    "Como registrados. É a verificação de cada permissão que decide se um registro ainda vale.",
  onFile: "Já consta: {{record}}",
  dated: "{{what}} de {{day}}",
  undated: "{{what}} sem data",
  unread: "Ilegível: corrija",
  attestedBy: "atestado por {{name}}",
  correct: "Corrigir…",
  correctInstead: "Corrigir esse",
  keepsEarlier: "O diário guarda os valores anteriores.",
  supplement: {
    offer: "Completar…",
    title: "Completar {{what}}",
    about:
      "Outro sistema guarda este registro. O Aval guarda o que você incluir aqui, e só o usa onde aquele sistema nada diz.",
  },
  withdraw: {
    offer: "Retirar…",
    title: "Retirar: {{record}}",
    action: "Retirar",
    consequence:
      "O registro deixa de valer de imediato, e um anterior pode voltar a valer. O diário o guarda.",
  },
  equipment: {
    tag: "Tag do equipamento",
    unlisted: "A permissão não lista equipamentos.",
    without: "Nada registrado para {{tags}}.",
  },
};
