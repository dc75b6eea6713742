export const en = {
  title: "Settings",
  accounts: "Accounts",
  backups: "Backups",
  connections: "Connections",
  privacy: "Privacy",
  sharing: "Sharing",
  own: "My account",
};

export const ptBR: typeof en = {
  title: "Ajustes",
  accounts: "Contas",
  backups: "Cópias de segurança",
  connections: "Conexões",
  privacy: "Privacidade",
  sharing: "Compartilhamento",
  own: "Minha conta",
};
