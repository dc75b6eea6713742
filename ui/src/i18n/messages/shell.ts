export const en = {
  screens: "Screens",
  more: "More",
  people: "People",
  bundles: "Bundles",
  signOut: "Sign out",
  crash: "This screen could not be drawn: {{problem}}",
  journal: {
    verify: "Verify the journal",
    unverified: "Not verified since you signed in",
    intact: "Journal intact at {{time}} · entries: {{entries}} · signatures: {{signatures}}",
    broken: "The journal fails verification",
    running: "Verifying…",
  },
};

export const ptBR: typeof en = {
  screens: "Telas",
  more: "Mais",
  people: "Pessoas",
  bundles: "Pacotes",
  signOut: "Sair",
  crash: "Não foi possível exibir esta tela: {{problem}}",
  journal: {
    verify: "Conferir o diário",
    unverified: "Não conferido desde que você entrou",
    intact: "Diário íntegro às {{time}} · lançamentos: {{entries}} · assinaturas: {{signatures}}",
    broken: "O diário não passou na conferência",
    running: "Conferindo…",
  },
};
