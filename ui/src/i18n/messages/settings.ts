export const en = {
  title: "Settings",
  accounts: "Accounts",
  backups: "Backups",
  connections: "Connections",
  own: "My account",
};

export const ptBR: typeof en = {
  title: "Ajustes",
  accounts: "Contas",
  backups: "Cópias de segurança",
  connections: "Conexões",
  own: "Minha conta",
};
