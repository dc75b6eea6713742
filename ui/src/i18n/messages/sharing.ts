export const en = {
  about: "Let other desks, phones and tablets work on this site while this console is open.",
  off: "This site is not shared. Only this computer can reach it.",
  on: "{{site}} is being shared",
  another: "This console is sharing another of its sites: {{tenant}}",
  notListening: "Nobody can reach this site.",
  addresses_one: "Address",
  addresses_other: "Addresses",
  fingerprint: "Fingerprint",
  exposes:
    "Anyone who can reach this computer over the network sees the site's sign-in screen, and anyone with an account can do there all that they can do here. The connection is encrypted.",
  inBrowser:
    "In a browser, open the address. It will warn about the certificate, which this console made itself: go on only if the certificate's SHA-256 fingerprint is the one above.",
  inConsole: "In another console, choose “Join a server” and give the address and the fingerprint.",
  start: {
    offer: "Share this site…",
    title: "Share {{site}}?",
    demo: "The demo shows its passphrase on the sign-in screen, so anyone who reaches it can enter.",
    listen: "Listen on",
    listenHint:
      "An address of this computer and a port. 0.0.0.0 means every network that it is on.",
    action: "Start sharing",
  },
  stop: {
    offer: "Stop sharing…",
    title: "Stop sharing?",
    consequence:
      "Every other desk is cut off at once, and cannot sign. What has been signed stands.",
    action: "Stop sharing",
  },
};

export const ptBR: typeof en = {
  about:
    "Deixe outros computadores, celulares e tablets trabalharem nesta unidade enquanto este console estiver aberto.",
  off: "Esta unidade não está compartilhada. Só este computador tem acesso a ela.",
  on: "Compartilhando {{site}}",
  another: "Este console está compartilhando outra de suas unidades: {{tenant}}",
  notListening: "Ninguém consegue acessar esta unidade.",
  addresses_one: "Endereço",
  addresses_other: "Endereços",
  fingerprint: "Impressão digital",
  exposes:
    "Quem alcança este computador pela rede vê a tela de entrada da unidade, e quem tem conta pode fazer por lá tudo o que pode fazer aqui. A conexão é criptografada.",
  inBrowser:
    "No navegador, abra o endereço. Ele vai alertar sobre o certificado, que este console mesmo gerou: só prossiga se a impressão digital SHA-256 do certificado for a que está acima.",
  inConsole:
    "Em outro console, escolha “Conectar a um servidor” e informe o endereço e a impressão digital.",
  start: {
    offer: "Compartilhar esta unidade…",
    title: "Compartilhar {{site}}?",
    demo: "A demonstração mostra a senha na tela de entrada, então qualquer pessoa que a alcance pode entrar.",
    listen: "Atender em",
    listenHint:
      "Um endereço deste computador e uma porta. 0.0.0.0 vale para todas as redes em que ele está.",
    action: "Compartilhar",
  },
  stop: {
    offer: "Parar de compartilhar…",
    title: "Parar de compartilhar?",
    consequence:
      "Todos os outros aparelhos ficam sem conexão na hora e não podem assinar. O que já foi assinado continua valendo.",
    action: "Parar de compartilhar",
  },
};
