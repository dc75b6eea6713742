export const en = {
  title: "Attachments",
  add: "Attach a file…",
  open: "Attach…",
  count_one: "{{count}} attachment…",
  count_other: "{{count}} attachments…",
  added: "{{name}} is attached.",
  none: "None. A PDF, PNG or JPEG of up to {{most}} MB can be attached.",
  tooLarge: "{{name}} is over {{most}} MB.",
  health: "Health data. The journal records who opens it.",
  withdrawal: "It can no longer be opened. The journal keeps its hash.",
};

export const ptBR: typeof en = {
  title: "Anexos",
  add: "Anexar arquivo…",
  open: "Anexar…",
  count_one: "{{count}} anexo…",
  count_other: "{{count}} anexos…",
  added: "{{name}} foi anexado.",
  none: "Nenhum. Aceita PDF, PNG ou JPEG de até {{most}} MB.",
  tooLarge: "{{name}} tem mais de {{most}} MB.",
  health: "Dado de saúde. O diário registra quem o abre.",
  withdrawal: "O arquivo não poderá mais ser aberto. O diário guarda seu hash.",
};
