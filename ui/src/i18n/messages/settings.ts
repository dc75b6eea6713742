export const en = {
  title: "Settings",
  accounts: "Accounts",
  backups: "Backups",
  connections: "Connections",
  sharing: "Sharing",
  own: "My account",
};

export const ptBR: typeof en = {
  title: "Ajustes",
  accounts: "Contas",
  backups: "Cópias de segurança",
  connections: "Conexões",
  sharing: "Compartilhamento",
  own: "Minha conta",
};
