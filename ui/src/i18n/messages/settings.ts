export const en = {
  title: "Settings",
};

export const ptBR: typeof en = {
  title: "Ajustes",
};
