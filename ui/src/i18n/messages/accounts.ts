export const en = {
  about: "One account for each person. Auditors see every change made here.",
  roles: "Roles",
  disabled: "Disabled",
  unconfirmed: "Unconfirmed",
  awaits: "They see no health data until an approver confirms the account, in the inbox.",
  may: {
    officer: "keeps permits and records, and starts checks",
    approver: "signs permits and approves risk analyses",
    requester: "asks for permits, and sees only their own",
    field: "answers checklists and tests gas, on permits whose crew they are on",
    auditor: "reads and exports, and can stop work",
    developer: "tries out changes to the rules",
    admin: "manages accounts and backups",
  },
  numberHint:
    "Exactly as in your list of people, or EMPLOYER/number for a contractor. It keeps them from approving their own work.",
  userTaken: "Another account has this user name.",
  numberTaken: "{{name}} has this number. A person has only one account.",
  holderTypes: "The account's holder types the passphrase, unseen. It is their signature.",
  newPassphrase: "New passphrase",
  shortage: {
    noApprover: "Nobody can sign yet, so no permit can be released. Add an approver.",
    oneApprover:
      "Only one person can sign. Some permits need two approvers who are neither the requester nor on the crew.",
    twoApprovers:
      "Two people can sign. Some permits need both, so neither may request such a permit or be on its crew. A third gives you room.",
    noOfficer: "Nobody is a safety officer, so nobody can import records or write a permit.",
  },
  add: {
    offer: "Add an account…",
    title: "New account",
    summary: "Let {{name}} ({{number}}) sign permits",
    action: "Add account",
    done: "{{name}} can now sign in.",
  },
  change: {
    offer: "Roles…",
    title: "Roles of {{name}}",
    action: "Save roles",
    done: "The roles of {{name}} were saved. New screens appear when they next sign in.",
    noNumber: "This account has no employee number, so it will not be able to sign a permit.",
  },
  link: {
    offer: "Number…",
    nobody: "Finds nobody on file",
    title: "Employee number of {{name}}",
    why: "Nobody on file has the number {{number}}, so this account cannot sign. Correct it here, or add the person under People.",
    summary: "Link the account of {{name}} to {{number}}",
    action: "Save number",
    done: "The account of {{name}} now has the number {{number}}.",
  },
  disable: {
    offer: "Disable…",
    title: "Disable the account of {{name}}",
    consequence:
      "They can no longer sign in or sign. Their signatures on permits not yet released stop counting.",
    action: "Disable account",
    done: "The account of {{name}} is disabled.",
  },
  enable: {
    offer: "Enable…",
    title: "Enable the account of {{name}}",
    consequence: "They can sign in again, with the passphrase and roles that they had.",
    action: "Enable account",
    done: "The account of {{name}} is enabled.",
  },
  reset: {
    offer: "Reset…",
    title: "Reset the account of {{name}}",
    consequence:
      "The account gets a new signing key. Its signatures on permits not yet released stop counting, and auditors see the reset.",
    action: "Reset account",
    done: "{{name}} can sign in with the new passphrase.",
  },
  confirm: {
    offer: "Confirm…",
    title: "Confirm the account of {{name}}",
    consequence:
      "No approver has vouched for this account yet. Another approver confirms it, after asking {{name}} in person whether they chose its passphrase. It can then do all that its roles allow.",
    action: "Confirm account",
  },
  second: {
    needed:
      "An administrator cannot do this alone. It takes an approver who is neither you nor the account's holder, or the recovery code.",
    approverNeeded:
      "An administrator cannot do this alone. It takes an approver other than you. The recovery code will not do.",
    label: "Confirmed by",
    approver: "Another approver",
    recoveryCode: "The printed code",
    user: "Approver's user name",
    passphrase: "Approver's passphrase",
  },
  code: {
    label: "Recovery code",
    offer: "New recovery code…",
    title: "New recovery code",
    consequence:
      "The present code stops working, except to open the backups made so far: keep it as long as you keep those. Have a printer or a pen at hand.",
    action: "Make a new code",
    of: "Aval recovery code for {{site}}",
    power:
      "It can reset any account, and it opens the site's backups. It cannot sign a permit, and auditors see every use of it.",
    keep: "Lock it away, apart from this computer. To use it, choose “I forgot my passphrase” at sign-in.",
    once: "It is shown only now. Aval keeps no copy.",
    kept: "I have printed it or written it down",
    print: "Print",
  },
  own: {
    about: "Your passphrase is your signature. Tell it to nobody.",
    offer: "Change my passphrase…",
    title: "Change my passphrase",
    consequence:
      "You then sign in again. Your signatures on permits not yet released must be given again.",
    current: "Present passphrase",
    action: "Change passphrase",
  },
};

export const ptBR: typeof en = {
  about: "Uma conta por pessoa. A auditoria vê toda alteração feita aqui.",
  roles: "Papéis",
  disabled: "Desativada",
  unconfirmed: "A confirmar",
  awaits: "A pessoa não vê dados de saúde até que um aprovador confirme a conta, na Entrada.",
  may: {
    officer: "mantém permissões e registros, e inicia verificações",
    approver: "assina permissões e aprova análises de risco",
    requester: "solicita permissões, e só vê as suas",
    field: "responde listas e testa gases, nas permissões em cuja equipe está",
    auditor: "lê e exporta, e pode parar um trabalho",
    developer: "experimenta mudanças nas regras",
    admin: "cuida das contas e das cópias de segurança",
  },
  numberHint:
    "Igual à da sua lista de pessoas, ou EMPRESA/matrícula para terceiros. É o que impede alguém de aprovar o próprio trabalho.",
  userTaken: "Outra conta já tem este usuário.",
  numberTaken: "Esta matrícula é de {{name}}. Cada pessoa tem uma só conta.",
  holderTypes: "Quem vai usar a conta digita a senha, sem ninguém ver. Ela é sua assinatura.",
  newPassphrase: "Nova senha",
  shortage: {
    noApprover: "Ninguém pode assinar, e nenhuma permissão será liberada. Inclua quem aprove.",
    oneApprover:
      "Só uma pessoa pode assinar. Algumas permissões exigem duas, que não sejam quem solicita nem da equipe.",
    twoApprovers:
      "Duas pessoas podem assinar. Algumas permissões exigem ambas: nenhuma poderá solicitar essas permissões nem estar na equipe. Uma terceira dá folga.",
    noOfficer: "Ninguém tem o papel Segurança: não há quem importe registros ou crie permissões.",
  },
  add: {
    offer: "Incluir conta…",
    title: "Nova conta",
    summary: "Permitir que {{name}} ({{number}}) assine permissões",
    action: "Incluir conta",
    done: "{{name}} já pode entrar.",
  },
  change: {
    offer: "Papéis…",
    title: "Papéis de {{name}}",
    action: "Salvar papéis",
    done: "Os papéis de {{name}} foram salvos. Novas telas aparecem no próximo acesso.",
    noNumber: "Esta conta não tem matrícula, e por isso não poderá assinar permissões.",
  },
  link: {
    offer: "Matrícula…",
    nobody: "Não consta no cadastro",
    title: "Matrícula de {{name}}",
    why: "Ninguém no cadastro tem a matrícula {{number}}, e por isso esta conta não pode assinar. Corrija-a aqui, ou inclua a pessoa em Pessoas.",
    summary: "Vincular a conta de {{name}} a {{number}}",
    action: "Salvar matrícula",
    done: "A conta de {{name}} agora tem a matrícula {{number}}.",
  },
  disable: {
    offer: "Desativar…",
    title: "Desativar a conta de {{name}}",
    consequence:
      "A pessoa não poderá mais entrar nem assinar. Suas assinaturas em permissões ainda não liberadas deixam de valer.",
    action: "Desativar conta",
    done: "A conta de {{name}} está desativada.",
  },
  enable: {
    offer: "Ativar…",
    title: "Ativar a conta de {{name}}",
    consequence: "A pessoa volta a entrar, com a senha e os papéis que tinha.",
    action: "Ativar conta",
    done: "A conta de {{name}} está ativa.",
  },
  reset: {
    offer: "Redefinir…",
    title: "Redefinir a conta de {{name}}",
    consequence:
      "A conta recebe uma nova chave de assinatura. Suas assinaturas em permissões ainda não liberadas deixam de valer, e a auditoria vê a redefinição.",
    action: "Redefinir conta",
    done: "{{name}} já pode entrar com a nova senha.",
  },
  confirm: {
    offer: "Confirmar…",
    title: "Confirmar a conta de {{name}}",
    consequence:
      "Nenhum aprovador respondeu por esta conta ainda. Outra pessoa que aprova a confirma, depois de perguntar pessoalmente a {{name}} se foi quem escolheu a senha. A conta passa então a fazer tudo o que seus papéis permitem.",
    action: "Confirmar conta",
  },
  second: {
    needed:
      "Quem administra não faz isto sem apoio. É preciso alguém que aprove, que não seja você nem titular da conta, ou o código de recuperação.",
    approverNeeded:
      "Quem administra não faz isto sem apoio. É preciso alguém que aprove, que não seja você. O código de recuperação não serve.",
    label: "Quem confirma",
    approver: "Outra pessoa que aprova",
    recoveryCode: "O código impresso",
    user: "Usuário de quem confirma",
    passphrase: "Senha de quem confirma",
  },
  code: {
    label: "Código de recuperação",
    offer: "Novo código de recuperação…",
    title: "Novo código de recuperação",
    consequence:
      "O código atual deixa de valer, exceto para abrir as cópias de segurança já feitas: guarde-o enquanto as guardar. Tenha à mão uma impressora ou uma caneta.",
    action: "Gerar novo código",
    of: "Código de recuperação do Aval: {{site}}",
    power:
      "Ele redefine qualquer conta e abre as cópias de segurança da unidade. Não assina permissões, e a auditoria vê cada uso.",
    keep: "Guarde-o trancado, longe deste computador. Para usá-lo, escolha “Esqueci minha senha” ao entrar.",
    once: "Ele só é mostrado agora. O Aval não guarda cópia.",
    kept: "Já imprimi ou anotei o código",
    print: "Imprimir",
  },
  own: {
    about: "Sua senha é sua assinatura. Não a conte a ninguém.",
    offer: "Alterar minha senha…",
    title: "Alterar minha senha",
    consequence:
      "Em seguida, você entra de novo. Suas assinaturas em permissões ainda não liberadas terão de ser refeitas.",
    current: "Senha atual",
    action: "Alterar senha",
  },
};
