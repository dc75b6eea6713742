export const en = {
  cutOff: {
    silent: "Cut off: Aval is not answering.",
    busy: "Cut off for a moment: Aval has too many requests.",
    advice: "Nothing can be signed until it is back. Trying again…",
    age: "This view is {{age}} old, from {{time}}",
  },
  retrying: "Trying again…",
  noSigning: "Signing is off while this screen is cut off: what it shows may have changed.",
  lost: "No answer came, so this signature may or may not have been recorded. It will not be sent again. Go back and, once Aval answers, see whether it is there.",
  found: "The answer was lost, but the signature was recorded.",
  joinedTo: "Joined to {{server}}",
  join: {
    title: "Join a server",
    hint: "Work on a site that a server or another console shares.",
    about:
      "This console will work on the server's site. What is stored on this computer stays here, and you can come back to it.",
    address: "Server address",
    addressHint: "As in aval.example.com or 192.168.0.10:7443.",
    fingerprintHint:
      "Needed to join another console, which shows it in Settings, under Sharing. The first six groups are enough.",
    action: "Join",
  },
  leave: {
    offer: "Leave this server…",
    title: "Leave this server?",
    consequence:
      "This console goes back to what is stored on this computer. Nothing on the server changes, and you can join it again.",
    action: "Leave the server",
  },
  restoreThere: "To restore one, run “aval restore” on the server's own machine.",
  noSite: {
    title: "This server has no site yet",
    about: "Whoever runs it must give one of these commands on the server's own machine.",
    init: "A new site",
    restore: "From a backup",
    then: "This screen then moves on by itself.",
  },
};

export const ptBR: typeof en = {
  cutOff: {
    silent: "Sem conexão: o Aval não responde.",
    busy: "Sem conexão por um instante: o Aval recebeu pedidos demais.",
    advice: "Nada pode ser assinado até ele voltar. Tentando de novo…",
    age: "Dados de {{age}} atrás ({{time}})",
  },
  retrying: "Tentando de novo…",
  noSigning: "Não é possível assinar sem conexão: o que a tela mostra pode ter mudado.",
  lost: "Não houve resposta, então esta assinatura pode ou não ter sido registrada. Ela não será reenviada. Volte e, quando o Aval responder, confira se ela consta.",
  found: "A resposta se perdeu, mas a assinatura foi registrada.",
  joinedTo: "Servidor: {{server}}",
  join: {
    title: "Conectar a um servidor",
    hint: "Trabalhe em uma unidade compartilhada por um servidor ou por outro console.",
    about:
      "Este console passará a trabalhar na unidade do servidor. O que está guardado neste computador continua aqui, e você pode voltar a usá-lo.",
    address: "Endereço do servidor",
    addressHint: "Por exemplo, aval.example.com ou 192.168.0.10:7443.",
    fingerprintHint:
      "Necessária para conectar a outro console, que a mostra em Ajustes, na aba Compartilhamento. Bastam os seis primeiros grupos.",
    action: "Conectar",
  },
  leave: {
    offer: "Deixar este servidor…",
    title: "Deixar este servidor?",
    consequence:
      "Este console volta a usar o que está guardado neste computador. Nada muda no servidor, e você pode se conectar de novo.",
    action: "Deixar o servidor",
  },
  restoreThere: "Para restaurar uma cópia, execute “aval restore” na própria máquina do servidor.",
  noSite: {
    title: "Este servidor ainda não tem uma unidade",
    about: "Quem o administra precisa executar um destes comandos na própria máquina do servidor.",
    init: "Unidade nova",
    restore: "De uma cópia",
    then: "Depois disso, esta tela avança sozinha.",
  },
};
