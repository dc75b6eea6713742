export const en = {
  permit: "Edit permit…",
  riskAnalysis: "Open risk analysis…",
  gasTest: "Record gas test…",
  isolation: "Open isolations…",
  area: "Open areas…",
  open: "Open {{what}}…",
  board: "See the board",
  employee: "Edit person…",
  record: "Open their records",
  locked: "The permit cannot be edited as it stands.",
  saved: "Saved. The findings below are from before that change: check again.",
};

export const ptBR: typeof en = {
  permit: "Editar permissão…",
  riskAnalysis: "Abrir análise de risco…",
  gasTest: "Registrar teste de gás…",
  isolation: "Abrir bloqueios…",
  area: "Abrir áreas…",
  open: "Abrir {{what}}…",
  board: "Ver o quadro",
  employee: "Editar pessoa…",
  record: "Abrir o cadastro e os registros",
  locked: "A permissão não pode ser editada na situação atual.",
  saved: "Salvo. Os resultados abaixo são de antes da alteração: verifique de novo.",
};
