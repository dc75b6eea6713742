export const en = {
  offer: "Export…",
  title: "Export",
  action: "Export",
  scope: {
    all: "Every execution of this site.",
    matching: "Every execution that matches the filters, on screen or not.",
    selected_one: "The selected execution.",
    selected_other: "The {{count}} selected executions.",
    permit: "{{permit}}: its timeline as a table, or its executions as a pack.",
    timeline: "The timeline of {{permit}}.",
    execution: "All of {{execution}}, whichever event is on screen.",
  },
  kind: {
    pack: "Audit pack",
    report: "PDF report",
    xlsx: "Spreadsheet (XLSX)",
    csv: "Table (CSV)",
  },
  about: {
    pack: "Signed events, evidence and votes. “aval audit verify” checks it on any machine.",
    report: "The execution in words, to read or print.",
    xlsx: "The list, for Excel or LibreOffice. It is not proof.",
    csv: "The list as plain text. It is not proof.",
  },
  health: "Include health data",
  withheld:
    "Whatever may reveal health, such as medical exams and absences, is left out. A pack keeps only their hashes, and still verifies.",
  included:
    "Anyone who gets the file can read the medical exams, fitness and absences of the people in it. It is not encrypted.",
  making: "Making the file…",
  saving: "Saving…",
  stopped: "Cancelled. Nothing was saved.",
  saved: "Saved as {{path}}",
  downloaded: "Sent to your browser’s downloads as {{name}}",
  incomplete: "{{problem}}\nThe file {{path}} is incomplete. Do not use it.",
  certificate: {
    offer: "Sign with a certificate…",
    title: "Sign {{permit}} with a certificate",
    about:
      "The permit’s PDF gets a digital signature (PAdES) from your certificate, or the site’s.",
    choose: "Choose the certificate…",
    kinds: "A .pfx or .p12 file, such as an ICP-Brasil A1.",
    none: "Choose the certificate’s file first.",
    tooLarge: "{{name}} is over {{most}} kB, which is too large for a certificate.",
    password: "Certificate’s password",
    notKept: "The file and its password are used once, and are not kept.",
    untried:
      "This has not been tried with a real ICP-Brasil certificate. Check the signed PDF in a validator before you rely on it.",
    action: "Sign and download",
  },
};

export const ptBR: typeof en = {
  offer: "Exportar…",
  title: "Exportar",
  action: "Exportar",
  scope: {
    all: "Todas as execuções desta unidade.",
    matching: "Todas as execuções que correspondem aos filtros, na tela ou não.",
    selected_one: "A execução selecionada.",
    selected_other: "As {{count}} execuções selecionadas.",
    permit: "{{permit}}: a linha do tempo como tabela, ou as execuções como pacote.",
    timeline: "A linha do tempo de {{permit}}.",
    execution: "A execução {{execution}} inteira, qualquer que seja o evento na tela.",
  },
  kind: {
    pack: "Pacote de auditoria",
    report: "Relatório em PDF",
    xlsx: "Planilha (XLSX)",
    csv: "Tabela (CSV)",
  },
  about: {
    pack: "Eventos, evidências e votos assinados. “aval audit verify” o confere em qualquer máquina.",
    report: "A execução em palavras, para ler ou imprimir.",
    xlsx: "A lista, para Excel ou LibreOffice. Não serve de prova.",
    csv: "A lista em texto simples. Não serve de prova.",
  },
  health: "Incluir dados de saúde",
  withheld:
    "Tudo o que possa revelar a saúde, como exames e afastamentos, fica de fora. O pacote guarda apenas os hashes, e ainda pode ser conferido.",
  included:
    "Quem receber o arquivo poderá ler os exames médicos, a aptidão e os afastamentos das pessoas citadas. Ele não é criptografado.",
  making: "Gerando o arquivo…",
  saving: "Salvando…",
  stopped: "Cancelado. Nada foi salvo.",
  saved: "Salvo em {{path}}",
  downloaded: "Enviado aos downloads do navegador como {{name}}",
  incomplete: "{{problem}}\nO arquivo {{path}} está incompleto. Não o use.",
  certificate: {
    offer: "Assinar com certificado…",
    title: "Assinar {{permit}} com certificado",
    about:
      "O PDF da permissão recebe uma assinatura digital (PAdES) com o seu certificado, ou o da unidade.",
    choose: "Escolher o certificado…",
    kinds: "Um arquivo .pfx ou .p12, como um A1 da ICP-Brasil.",
    none: "Escolha primeiro o arquivo do certificado.",
    tooLarge: "{{name}} tem mais de {{most}} kB, o que é demais para um certificado.",
    password: "Senha do certificado",
    notKept: "O arquivo e a senha são usados uma única vez, e não ficam guardados.",
    untried:
      "Isto não foi testado com um certificado ICP-Brasil real. Confira o PDF assinado em um validador antes de confiar nele.",
    action: "Assinar e baixar",
  },
};
