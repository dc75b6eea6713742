export const en = {
  screens: "Screens",
  signOut: "Sign out",
  disconnected: "Aval is not answering. What you see may be out of date. Trying again…",
  crash: "This screen could not be drawn: {{problem}}",
  journal: {
    verify: "Verify the journal",
    unverified: "Not verified since you signed in",
    intact: "Journal intact at {{time}} · entries: {{entries}} · signatures: {{signatures}}",
    broken: "The journal fails verification",
    details: "Details",
    title: "Journal verification",
    entries: "Entries",
    signatures: "Signatures",
    head: "Last hash",
    problemAt: "Entry {{seq}}: {{message}}",
  },
};

export const ptBR: typeof en = {
  screens: "Telas",
  signOut: "Sair",
  disconnected: "O Aval não responde. O que você vê pode estar desatualizado. Tentando de novo…",
  crash: "Não foi possível exibir esta tela: {{problem}}",
  journal: {
    verify: "Conferir o diário",
    unverified: "Não conferido desde que você entrou",
    intact: "Diário íntegro às {{time}} · registros: {{entries}} · assinaturas: {{signatures}}",
    broken: "O diário não passou na conferência",
    details: "Detalhes",
    title: "Conferência do diário",
    entries: "Registros",
    signatures: "Assinaturas",
    head: "Último hash",
    problemAt: "Registro {{seq}}: {{message}}",
  },
};
